//! Bytes as formulas, in a form in which different ways to one value come out the same.
//!
//! A term is a sum of multiples of atoms, modulo 256. Carries are differences of [`Atom::Floor`]s,
//! which cancel, so three `inc hl` give the very term that one `add hl,de` does. Equal terms have
//! equal values whatever the atoms are; unequal terms prove nothing.

use rustc_hash::FxHashMap;
use rustrad_z80::isa::Alu;
use smallvec::SmallVec;

use crate::emit::Base;
use crate::index::index_type;
use crate::sort::Sort;

index_type!(/** A byte. The first 256 are the numbers. */ Term(u32));
index_type!(/** An [`Atom`]. */ AtomId(u32));

impl Term {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);
    pub const ONES: Self = Self(255);
    /// Nothing is known of it. It is equal to no other byte, and never an operand.
    pub const UNKNOWN: Self = Self(u32::MAX);

    pub const fn number(number: u8) -> Self {
        Self(number as u32)
    }

    pub fn as_number(self) -> Option<u8> {
        u8::try_from(self.0).ok()
    }
}

/// A whole number that is no sum of others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    /// Any byte.
    Fresh(u32),
    /// What a register held when the function was entered.
    Entry(u8),
    /// A byte of an address that the linker decides; the high one if `true`.
    Address(Base, bool),
    /// A term's sum before it is taken modulo 256, divided by 256 and rounded down.
    Floor(Term),
    /// A byte shifted right.
    Half(Term),
    Bit(u8, Term),
    Logic(Alu, Term, Term),
    /// A byte of which only the top bit is known.
    Topped(Term, u32),
}

/// The atoms are in order, and no factor is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Sum {
    parts: SmallVec<[(AtomId, i8); 2]>,
    constant: u8,
}

/// The terms of one proof.
pub struct Terms {
    sums: Vec<Sum>,
    sum_ids: FxHashMap<Sum, Term>,
    atoms: Vec<Atom>,
    atom_ids: FxHashMap<Atom, AtomId>,
    /// Atoms that are known to equal terms without them, on the path being followed.
    assumed: Vec<(AtomId, Term)>,
    assumed_ids: FxHashMap<AtomId, Term>,
}

impl Terms {
    pub fn new() -> Self {
        let number = |constant| Sum {
            constant,
            ..Sum::default()
        };
        Self {
            sums: (0..=255).map(number).collect(),
            sum_ids: FxHashMap::default(),
            atoms: Vec::new(),
            atom_ids: FxHashMap::default(),
            assumed: Vec::new(),
            assumed_ids: FxHashMap::default(),
        }
    }

    pub fn atom(&mut self, atom: Atom) -> Term {
        let id = *self.atom_ids.entry(atom).or_insert_with(|| {
            self.atoms.push(atom);
            AtomId::at(self.atoms.len() - 1)
        });
        self.intern(Sum {
            parts: smallvec::smallvec![(id, 1)],
            constant: 0,
        })
    }

    /// The atom that a term is, if it is no more than one.
    pub fn as_atom(&self, term: Term) -> Option<Atom> {
        let sum = self.sums.get(term.index())?;
        match (&sum.parts[..], sum.constant) {
            (&[(id, 1)], 0) => Some(self.atoms[id]),
            _ => None,
        }
    }

    pub fn fresh(&mut self) -> Term {
        self.atom(Atom::Fresh(self.atoms.len() as u32))
    }

    /// A new byte whose top bit is `top`.
    pub fn topped(&mut self, top: Term) -> Term {
        self.atom(Atom::Topped(top, self.atoms.len() as u32))
    }

    /// A sum of multiples, modulo 256.
    pub fn sum(&mut self, multiples: &[(i32, Term)]) -> Term {
        let (rest, _) = self.gather(multiples);
        let sum = self.intern(rest);
        self.simplest(sum)
    }

    /// A sum of multiples of bytes: its low byte, and the byte above that.
    pub fn wide_sum(&mut self, multiples: &[(i32, Term)]) -> [Term; 2] {
        let simplest = |&(factor, term): &(i32, Term)| (factor, self.simplest(term));
        let multiples: SmallVec<[(i32, Term); 3]> = multiples.iter().map(simplest).collect();
        let (rest, above) = self.gather(&multiples);
        let (low, above) = (self.intern(rest), self.intern(above));
        let mut high: SmallVec<[(i32, Term); 5]> = smallvec::smallvec![(1, above)];
        high.push((1, self.floor(low)));
        for (factor, term) in multiples {
            high.push((-factor, self.floor(term)));
        }
        [low, self.sum(&high)]
    }

    /// Whether two terms are proven equal.
    pub fn same(&mut self, a: Term, b: Term) -> bool {
        a != Term::UNKNOWN && b != Term::UNKNOWN && (a == b || self.simplest(a) == self.simplest(b))
    }

    /// What must be added to `from` to make `to`, if that is a number.
    pub fn distance(&self, from: Term, to: Term) -> Option<u8> {
        let (from, to) = (&self.sums[from], &self.sums[to]);
        (from.parts == to.parts).then(|| to.constant.wrapping_sub(from.constant))
    }

    /// Takes it as given that a carry is zero.
    pub fn assume_zero(&mut self, carry: Term) {
        let carry = self.simplest(carry);
        let parts = self.sums[carry].parts.iter().copied();
        let mut floors = parts.filter(|&(id, factor)| {
            matches!(self.atoms[id], Atom::Floor(_)) && factor.unsigned_abs() == 1
        });
        if let Some((id, factor)) = floors.next_back() {
            let atom = self.atom(self.atoms[id]);
            let equal = self.sum(&[(1, atom), (-i32::from(factor), carry)]);
            self.assumed.push((id, equal));
            self.assumed_ids.insert(id, equal);
        }
    }

    pub fn assumptions(&self) -> usize {
        self.assumed.len()
    }

    /// Forgets all but the first `count` assumptions.
    pub fn keep_assumptions(&mut self, count: usize) {
        for (id, _) in self.assumed.drain(count..) {
            self.assumed_ids.remove(&id);
        }
    }

    /// A term without the atoms that assumptions have replaced.
    pub fn simplest(&mut self, mut term: Term) -> Term {
        while !self.assumed.is_empty() {
            let mut parts = self.sums[term].parts.iter();
            let Some((id, factor, equal)) =
                parts.find_map(|&(id, factor)| Some((id, factor, *self.assumed_ids.get(&id)?)))
            else {
                break;
            };
            let (atom, factor) = (self.atom(self.atoms[id]), i32::from(factor));
            let (rest, _) = self.gather(&[(1, term), (-factor, atom), (factor, equal)]);
            term = self.intern(rest);
        }
        term
    }

    /// One of a term and its negation, always the same one. Either both are zero or neither is.
    pub fn unsigned(&mut self, term: Term) -> Term {
        let (term, negated) = (self.simplest(term), self.sum(&[(-1, term)]));
        term.min(negated)
    }

    /// `floor((255 - x) / 256)` is `-floor(x / 256)`, so one atom serves both.
    fn floor(&mut self, term: Term) -> Term {
        if term.as_number().is_some() {
            return Term::ZERO;
        }
        let (opposite, above) = self.gather(&[(1, Term::ONES), (-1, term)]);
        if self.sums[term] > opposite {
            return self.atom(Atom::Floor(term));
        }
        let (opposite, above) = (self.intern(opposite), self.intern(above));
        let floor = self.atom(Atom::Floor(opposite));
        self.sum(&[(-1, floor), (-1, above)])
    }

    /// The sum of multiples of the terms' own sums, as `rest + 256 * above`.
    fn gather(&self, multiples: &[(i32, Term)]) -> (Sum, Sum) {
        let mut constant = 0;
        let mut parts: SmallVec<[(AtomId, i32); 16]> = SmallVec::new();
        for &(factor, term) in multiples {
            let sum = &self.sums[term];
            constant += factor * i32::from(sum.constant);
            let scaled = |&(id, times): &(AtomId, i8)| (id, factor * i32::from(times));
            parts.extend(sum.parts.iter().map(scaled));
        }
        parts.order_by_key(|part| part.0);
        let [mut rest, mut above] = [constant, constant >> 8].map(|constant| Sum {
            constant: constant as u8,
            ..Sum::default()
        });
        for alike in parts.chunk_by(|a, b| a.0 == b.0) {
            let factor: i32 = alike.iter().map(|part| part.1).sum();
            let over = (factor - i32::from(factor as i8)) >> 8;
            for (sum, factor) in [(&mut rest, factor as i8), (&mut above, over as i8)] {
                if factor != 0 {
                    sum.parts.push((alike[0].0, factor));
                }
            }
        }
        (rest, above)
    }

    fn intern(&mut self, sum: Sum) -> Term {
        if sum.parts.is_empty() {
            return Term::number(sum.constant);
        }
        *self.sum_ids.entry(sum).or_insert_with_key(|sum| {
            self.sums.push(sum.clone());
            Term::at(self.sums.len() - 1)
        })
    }
}

#[cfg(test)]
impl Terms {
    /// The value of each term that follows from what the registers held at the entry.
    pub fn evaluate(&self, registers: &[u8]) -> Vec<Option<u8>> {
        let mut sums: Vec<Option<i64>> = Vec::new();
        let mut atoms: Vec<Option<i64>> = Vec::new();
        for sum in &self.sums {
            let byte = |term: Term| Some(sums[term]? & 255);
            let value = |atom: &Atom| match *atom {
                Atom::Entry(index) => registers.get(usize::from(index)).map(|&it| it.into()),
                Atom::Floor(term) => Some(sums[term]? >> 8),
                Atom::Half(term) => Some(byte(term)? >> 1),
                Atom::Bit(bit, term) => Some(byte(term)? >> bit & 1),
                Atom::Logic(Alu::And, a, b) => Some(byte(a)? & byte(b)?),
                Atom::Logic(Alu::Or, a, b) => Some(byte(a)? | byte(b)?),
                Atom::Logic(_, a, b) => Some(byte(a)? ^ byte(b)?),
                Atom::Fresh(_) | Atom::Address(..) | Atom::Topped(..) => None,
            };
            let needed = sum.parts.last().map_or(0, |part| part.0.index() + 1);
            atoms.extend(self.atoms[..needed].iter().skip(atoms.len()).map(value));
            let part = |&(id, factor): &(AtomId, i8)| Some(atoms[id]? * i64::from(factor));
            let total: Option<i64> = sum.parts.iter().map(part).sum();
            sums.push(total.map(|total| total + i64::from(sum.constant)));
        }
        sums.into_iter().map(|sum| Some(sum? as u8)).collect()
    }
}
