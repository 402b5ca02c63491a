//! Keeps 24 sprites in order of depth for 24 frames, and sorts 96 scores with a heap.

struct Rng(u16);

impl Rng {
    fn next(&mut self) -> u8 {
        self.0 ^= self.0 << 7;
        self.0 ^= self.0 >> 9;
        self.0 ^= self.0 << 8;
        self.0 as u8
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    depth: u8,
    sprite: u8,
}

fn insertion_sort(entries: &mut [Entry]) {
    for next in 1..entries.len() {
        let entry = entries[next];
        let mut gap = next;
        while gap > 0 && entries[gap - 1].depth > entry.depth {
            entries[gap] = entries[gap - 1];
            gap -= 1;
        }
        entries[gap] = entry;
    }
}

fn sift_down(heap: &mut [u16], mut parent: usize) {
    loop {
        let mut child = parent * 2 + 1;
        if child >= heap.len() {
            return;
        }
        if child + 1 < heap.len() && heap[child] < heap[child + 1] {
            child += 1;
        }
        if heap[parent] >= heap[child] {
            return;
        }
        heap.swap(parent, child);
        parent = child;
    }
}

fn heap_sort(scores: &mut [u16]) {
    for parent in (0..scores.len() / 2).rev() {
        sift_down(scores, parent);
    }
    for end in (1..scores.len()).rev() {
        scores.swap(0, end);
        sift_down(&mut scores[..end], 0);
    }
}

pub fn run(seed: u16) -> u16 {
    let mut rng = Rng(seed);
    let mut entries = [Entry::default(); 24];
    for (sprite, entry) in (0..).zip(&mut entries) {
        *entry = Entry {
            depth: rng.next(),
            sprite,
        };
    }
    let mut sum = 0u16;
    for _ in 0..24u8 {
        for entry in &mut entries {
            entry.depth = entry.depth.wrapping_add(entry.sprite);
        }
        insertion_sort(&mut entries);
        sum = sum.rotate_left(1) ^ u16::from(entries[0].sprite);
    }
    let mut scores = [0; 96];
    for score in &mut scores {
        rng.next();
        *score = rng.0;
    }
    heap_sort(&mut scores);
    scores
        .iter()
        .fold(sum, |sum, score| sum.rotate_left(1) ^ score)
}
