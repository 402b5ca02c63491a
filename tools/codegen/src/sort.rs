//! Sorting with one copy of the algorithm.
//!
//! The methods of `std` make a copy for each type and each closure, and every user compiles those.

use std::cmp::Ordering;

/// Stable sorts, which give what those of `std` give.
pub trait Sort<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    /// Finds each item's key only once.
    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Sort<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let swaps = swaps(self.len(), &mut |a, b| compare(&self[a], &self[b]));
        apply(&swaps, self);
    }

    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys = Vec::from_iter(self.iter().map(key));
        apply(&swaps(keys.len(), &mut |a, b| keys[a].cmp(&keys[b])), self);
    }
}

fn apply<T>(swaps: &[usize], items: &mut [T]) {
    for (at, &other) in swaps.iter().enumerate() {
        items.swap(at, other);
    }
}

/// For each place in turn, the one to swap it with. `compare` takes two places.
#[inline(never)]
fn swaps(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..count).all(|at| compare(at - 1, at).is_le()) {
        return Vec::new();
    }
    let mut sources = Vec::from_iter(0..count);
    sources.sort_by(|&a, &b| compare(a, b));
    for at in 0..count {
        // An item whose place is already filled has been swapped onwards.
        while sources[at] < at {
            sources[at] = sources[sources[at]];
        }
    }
    sources
}

#[test]
fn every_short_list_comes_out_as_from_std() {
    for count in 0..=6 {
        for digits in 0..4_usize.pow(count) {
            let items = Vec::from_iter((0..count).map(|at| (digits >> (2 * at) & 3, at)));
            let [mut expected, mut plain, mut cached] = [(); 3].map(|()| items.clone());
            expected.sort_by_key(|item| item.0);
            plain.order_by_key(|item| item.0);
            cached.order_by_cached_key(|item| item.0);
            assert_eq!([&plain, &cached], [&expected; 2]);
        }
    }
}
