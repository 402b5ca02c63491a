//! Chooses the registers in which a loop or a function is entered, by trying likely ones.

use rustc_hash::{FxHashMap, FxHashSet};
use rustrad_z80::isa::{Pair, Reg};

use super::region::{Region, Selector};
use super::state::State;
use crate::bytes::{Op, Val, Word, paired};
use crate::registers::{PAIRS, REGISTERS, RegSet, high, low};
use crate::sort::Sort;

/// The width of the beam while headers are only compared.
const TRIAL_WIDTH: usize = 3;
/// How many of the best headers get the full beam.
const FINALISTS: usize = 3;

/// The share of values that are not in their registers already, and so take bytes to get there.
const MISPLACED: f32 = 0.3;
/// The same for arguments.
const MISPLACED_ARGUMENTS: f32 = 1.0;
/// The instructions that it takes to bring a byte to half of an index register, or to its slot.
const TO_INDEX: f32 = 3.0;
const TO_SLOT: f32 = 2.5;
/// A caller has often just made or loaded a byte in `a`.
const TO_A: f32 = 0.6;
/// The further instructions for a word whose halves are not in one pair.
const APART: f32 = 1.5;
const APART_IN_LOOP: f32 = 0.3;
/// And for a byte that a loop beside this one has in another register.
const UNUSUAL: f32 = 1.0;

/// A byte or word that could be in registers at the header.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Byte(Val),
    Word(Word),
}

/// What a region uses, the most used first.
struct Demand {
    items: Vec<Item>,
    /// The variables that are live at the header and used in the region.
    variables: Vec<Val>,
    /// Those of them that make words.
    words: Vec<Word>,
    /// The registers that the loops beside this one have them in.
    habits: Vec<(Reg, Val)>,
    /// Registers that an operand is wanted in, the most often wanted first.
    fixed: Vec<(Reg, Val)>,
    /// What its frequent calls destroy.
    clobbered: RegSet,
}

/// The headers tried so far.
struct Trials {
    seen: FxHashSet<State>,
    /// Each that was the best in its time, with its cost.
    leaders: Vec<(f32, State)>,
    last_step: usize,
}

impl Selector<'_> {
    /// Chooses a region's header and code, searching about `effort` steps for the header.
    pub fn choose(&mut self, mut region: Region, free: bool, effort: usize, width: usize) -> State {
        let demand = self.demand(&region);
        let mut finalists = vec![region.header];
        if free {
            (self.for_keeps, self.search.width) = (false, width.min(TRIAL_WIDTH));
            finalists = self.best_headers(&mut region, &demand, effort);
        }
        self.search.width = width;
        let mut best = (f32::INFINITY, finalists[0]);
        if finalists.len() > 1 {
            for header in finalists {
                region.header = header;
                if let Some(cost) = self
                    .trial(&region, &demand, best.0)
                    .filter(|&cost| cost < best.0)
                {
                    best = (cost, header);
                }
            }
        }
        (region.header, self.for_keeps) = (best.1, true);
        self.run(&region, f32::INFINITY);
        self.destroyed = self.touched;
        region.header
    }

    /// Climbs from a few first guesses, one change at a time.
    fn best_headers(&mut self, region: &mut Region, demand: &Demand, effort: usize) -> Vec<State> {
        let fixed = if region.id.is_some() {
            &[][..]
        } else {
            &demand.fixed
        };
        let guess = |fixed, taken| guess(demand, fixed, RegSet::ALL - taken, region);
        let mut guesses = vec![
            guess(fixed, RegSet::EMPTY),
            guess(fixed, RegSet::pair(Pair::Hl)),
        ];
        if region.id.is_some() && !demand.clobbered.is_empty() {
            guesses.insert(0, guess(fixed, demand.clobbered));
        }
        if !demand.habits.is_empty() {
            guesses.push(guess(&demand.habits, RegSet::EMPTY));
        }
        if effort == 0 || demand.items.is_empty() {
            return vec![guesses[0]];
        }
        let first_step = self.steps;
        let mut trials = Trials {
            seen: FxHashSet::default(),
            leaders: Vec::new(),
            last_step: usize::MAX,
        };
        for guess in guesses {
            self.try_header(region, demand, guess, &mut trials);
            trials.last_step = first_step + effort;
        }
        let size = (self.steps - first_step) / trials.seen.len();
        let mut improved = true;
        while std::mem::take(&mut improved) {
            for &item in &demand.items {
                let from = trials.leaders[trials.leaders.len() - 1].1;
                for header in changes(&from, item) {
                    improved |= self.try_header(region, demand, header, &mut trials);
                }
            }
            for (a, b) in [
                (Pair::Hl, Pair::De),
                (Pair::De, Pair::Bc),
                (Pair::Hl, Pair::Bc),
            ] {
                let mut header = trials.leaders[trials.leaders.len() - 1].1;
                let (first, second) = (header.word(a), header.word(b));
                header.define_word(a, second);
                header.define_word(b, first);
                improved |= self.try_header(region, demand, header, &mut trials);
            }
        }
        let finalists = if effort > 20 * size { FINALISTS } else { 1 };
        trials
            .leaders
            .iter()
            .rev()
            .take(finalists)
            .map(|leader| leader.1)
            .collect()
    }

    /// Tries a header, and then the one that its own code arrives back in. Says if either was better.
    fn try_header(
        &mut self,
        region: &mut Region,
        demand: &Demand,
        header: State,
        trials: &mut Trials,
    ) -> bool {
        let mut next = Some(header);
        let mut improved = false;
        while let Some(header) = next.take().map(|header| self.normalised(header, region)) {
            // A caller loads each parameter, and into one register only.
            let complete = region.id.is_some()
                || demand
                    .variables
                    .iter()
                    .all(|&value| header.mentions(value).iter().count() == 1);
            if self.steps > trials.last_step || !complete || !trials.seen.insert(header) {
                break;
            }
            region.header = header;
            let best = trials
                .leaders
                .last()
                .map_or(f32::INFINITY, |leader| leader.0);
            if let Some(cost) = self
                .trial(region, demand, best)
                .filter(|&cost| cost < best || trials.leaders.is_empty())
            {
                trials.leaders.push((cost, header));
                improved = true;
                next = self
                    .arrival
                    .take()
                    .map(|(state, arguments)| self.header_like(&state, &arguments, region, demand));
            }
        }
        improved
    }

    /// The cost of a region with its header, and of getting into that state.
    fn trial(&mut self, region: &Region, demand: &Demand, limit: f32) -> Option<f32> {
        let blocks = &self.search.function.blocks;
        let outside = self.cfg.predecessors[region.first]
            .iter()
            .filter(|&&from| region.id.is_some_and(|id| !self.loops.contains(id, from)));
        let entries = if region.id.is_some() {
            outside.map(|&from| blocks[from].frequency).sum()
        } else {
            1.0
        };
        let (copies, misplaced) = match region.id {
            Some(_) => (1.0, MISPLACED),
            None => (self.call_sites.max(1) as f32, MISPLACED_ARGUMENTS),
        };
        let (instructions, weights) = (loading(region, demand), self.weights.at(entries));
        let setting_up = weights.of(instructions, instructions * copies * misplaced)
            + (self.search).price(region.header.occupied() - self.destroyed);
        self.run(region, limit - setting_up)
            .map(|cost| cost + setting_up)
    }

    /// In a loop, what does not change is taken to be in its slot too; see `finish_loop`.
    fn normalised(&self, mut header: State, region: &Region) -> State {
        let unchanging = |value: Val| {
            region.id.is_some()
                && self.search.is_variable(value)
                && self.search.liveness.is_live(region.first, value)
        };
        header.clean = header
            .iter()
            .filter(|entry| unchanging(entry.1))
            .map(|entry| entry.0)
            .collect();
        header
    }

    /// The header that asks nothing of a back edge which arrives in `state`.
    fn header_like(
        &self,
        state: &State,
        arguments: &[Val],
        region: &Region,
        demand: &Demand,
    ) -> State {
        let mut header = State::EMPTY;
        let phis = &self.search.function.blocks[region.first].phis;
        let unchanging = demand
            .variables
            .iter()
            .filter(|value| !phis.contains(value))
            .map(|&value| (value, value));
        for (value, source) in phis
            .iter()
            .copied()
            .zip(arguments.iter().copied())
            .chain(unchanging)
        {
            let places = state.mentions(source) & header.mentions(Val::NONE);
            if let Some(reg) = (places - RegSet::A).first().or(places.first()) {
                header.define(reg, value);
            }
        }
        header
    }

    fn demand(&mut self, region: &Region) -> Demand {
        let function = self.search.function;
        let first = &function.blocks[region.first];
        let arrives = |value: Val| {
            first.phis.contains(&value) || self.search.liveness.is_live(region.first, value)
        };
        let can_arrive = |value: Val| {
            arrives(value)
                || (region.id.is_some()
                    && value != Val::NONE
                    && !function.values.is_variable(value))
        };
        let mut weights: FxHashMap<Item, (f32, usize)> = FxHashMap::default();
        let mut count = |item: Item, weight: f32| {
            let order = weights.len();
            weights.entry(item).or_insert((0.0, order)).0 += weight;
        };
        let (mut fixed, mut clobbered) = (Vec::new(), RegSet::EMPTY);
        let mut lasting = vec![false; function.values.count()];
        let all = region
            .id
            .map_or(&self.cfg.order, |id| &self.loops.loops[id].blocks);
        for &index in all {
            let block = &function.blocks[index];
            // An inner loop has its own header, so its uses count for little here.
            let weight = if self.loops.innermost[index] == region.id {
                block.frequency
            } else {
                block.frequency.min(0.3 * first.frequency)
            };
            let reads = block
                .steps
                .iter()
                .flat_map(|step| step.op.uses(&function.calls))
                .chain(block.exit.uses());
            for value in reads.filter(|&value| value != Val::NONE) {
                lasting[value] = !function.values.is_variable(value)
                    || (region.id.is_some() && self.search.liveness.is_live(region.first, value));
                if can_arrive(value) {
                    count(
                        Item::Byte(value),
                        if arrives(value) { weight } else { 0.1 * weight },
                    );
                }
            }
            for step in &block.steps {
                for word in step
                    .op
                    .words(&function.calls)
                    .into_iter()
                    .filter(|word| word.bytes().into_iter().all(can_arrive))
                {
                    let variables = word
                        .bytes()
                        .into_iter()
                        .filter(|&half| arrives(half))
                        .count();
                    let added = matches!(step.op, Op::WordSum(_))
                        && word
                            .as_number()
                            .is_none_or(|number| (number as i16).unsigned_abs() > 2);
                    count(
                        Item::Word(word),
                        weight * [if added { 0.5 } else { 0.15 }, 1.5, 2.5][variables],
                    );
                }
                if let Op::Call(call) = step.op {
                    fixed.extend(
                        function.calls[call]
                            .inputs
                            .iter()
                            .filter(|input| arrives(input.1)),
                    );
                    if block.frequency >= 0.3 * first.frequency {
                        clobbered |= function.calls[call].clobbers & RegSet::ALL;
                    }
                }
            }
        }
        first
            .phis
            .iter()
            .for_each(|&phi| count(Item::Byte(phi), first.frequency));
        let mut ranked: Vec<_> = weights.into_iter().collect();
        ranked.order_by_key(|entry| entry.1.1);
        let variables: Vec<Val> = ranked
            .iter()
            .filter_map(|entry| match entry.0 {
                Item::Byte(value) if arrives(value) => Some(value),
                _ => None,
            })
            .collect();
        // Bytes that inner loops or later code use as a word travel best as one.
        let weight_of = |value: Val| {
            ranked
                .iter()
                .find(|entry| entry.0 == Item::Byte(value))
                .map_or(0.0, |entry| entry.1.0)
        };
        let slotted = variables.iter().take(32).flat_map(|&low| {
            variables
                .iter()
                .take(32)
                .map(move |&high| Word::new(low, high))
        });
        let slots = self.search.slots;
        let words: Vec<_> = slotted.filter(|&word| slots.is_pair(word)).collect();
        let as_words: Vec<_> = (words.iter().copied())
            .chain(paired(&fixed))
            .map(|word| {
                (
                    Item::Word(word),
                    (1.01 * weight_of(word.low).max(weight_of(word.high)), 0),
                )
            })
            .collect();
        ranked.extend(as_words);
        ranked.order_by(|a, b| b.1.0.total_cmp(&a.1.0));
        let mut seen = FxHashSet::default();
        let items = ranked
            .into_iter()
            .map(|entry| entry.0)
            .filter(|&item| seen.insert(item))
            .take(if region.id.is_some() { 20 } else { usize::MAX })
            .collect();
        self.search.lasting = lasting;
        let habit = |&value: &Val| {
            let around = self.loops.loops[region.id?].parent;
            Some((*self.habits.get(&(around, slots.of(value)))?, value))
        };
        Demand {
            items,
            words,
            habits: variables.iter().filter_map(habit).collect(),
            variables,
            fixed,
            clobbered,
        }
    }
}

/// Gives out the registers of `allowed` as `fixed` asks, and then in order of use.
fn guess(demand: &Demand, fixed: &[(Reg, Val)], mut allowed: RegSet, region: &Region) -> State {
    let mut header = State::EMPTY;
    let is_unplaced = |header: &State, value: Val| {
        demand.variables.contains(&value) && header.mentions(value).is_empty()
    };
    let room = |header: &State, allowed: RegSet| header.mentions(Val::NONE) & allowed;
    for &(reg, value) in fixed {
        if is_unplaced(&header, value) && room(&header, allowed).has(reg) {
            header.define(reg, value);
        }
    }
    let most = if region.id.is_some() { 9 } else { usize::MAX };
    for _ in 0..if region.id.is_some() { 1 } else { 2 } {
        for &item in demand.items.iter().take(most) {
            let room = room(&header, allowed);
            match item {
                Item::Word(word)
                    if word
                        .bytes()
                        .into_iter()
                        .all(|half| is_unplaced(&header, half))
                        && word.low != word.high =>
                {
                    if let Some(pair) = PAIRS
                        .into_iter()
                        .find(|&pair| room.covers(RegSet::pair(pair)))
                    {
                        header.define_word(pair, word);
                    }
                }
                Item::Byte(value) if is_unplaced(&header, value) => {
                    let first_choice = (room & RegSet::A).first().filter(|_| region.id.is_none());
                    if let Some(reg) = first_choice.or((room - RegSet::A).first()) {
                        header.define(reg, value);
                    }
                }
                _ => {}
            }
        }
        // Every parameter must find a register.
        allowed = RegSet::ALL;
    }
    header
}

/// About how many instructions it takes to enter a region in the state of its header.
fn loading(region: &Region, demand: &Demand) -> f32 {
    let (header, is_loop) = (&region.header, region.id.is_some());
    let in_registers = header.iter().map(|(reg, _)| match reg {
        Reg::A if !is_loop => TO_A,
        _ if RegSet::INDEX.has(reg) => TO_INDEX,
        _ => 1.0,
    });
    let is_placed = |value: Val| !header.mentions(value).is_empty();
    let stored = demand.variables.iter().filter(|&&it| !is_placed(it));
    let apart = demand.words.iter().filter(|&&word| {
        word.bytes().into_iter().any(is_placed) && !PAIRS.iter().any(|&it| header.word(it) == word)
    });
    let unusual = demand.habits.iter().filter(|it| header.get(it.0) != it.1);
    in_registers.sum::<f32>()
        + TO_SLOT * stored.count() as f32
        + if is_loop { APART_IN_LOOP } else { APART } * apart.count() as f32
        + UNUSUAL * unusual.count() as f32
}

/// The headers that differ from `header` in where one item is.
fn changes(header: &State, item: Item) -> Vec<State> {
    let mut without = *header;
    let values = match item {
        Item::Byte(value) => vec![value],
        Item::Word(word) => word.bytes().to_vec(),
    };
    let left: Vec<Reg> = values
        .iter()
        .flat_map(|&value| header.mentions(value).iter())
        .collect();
    left.iter().for_each(|&reg| without.clear(reg));
    let places: Vec<Vec<Reg>> = match item {
        Item::Byte(_) => REGISTERS
            .into_iter()
            .filter(|reg| {
                !matches!(reg, Reg::Ixh | Reg::Ixl)
                    || header
                        .word(Pair::Iy)
                        .bytes()
                        .iter()
                        .all(|&half| half != Val::NONE)
            })
            .map(|reg| vec![reg])
            .collect(),
        Item::Word(_) => PAIRS
            .into_iter()
            .map(|pair| vec![low(pair), high(pair)])
            .collect(),
    };
    let mut changed = vec![without];
    for place in places {
        let mut next = without;
        let displaced: Vec<Val> = place.iter().map(|&reg| without.get(reg)).collect();
        place
            .iter()
            .zip(&values)
            .for_each(|(&reg, &value)| next.define(reg, value));
        // What was there changes places with the item, or goes to an empty register.
        for (position, value) in displaced
            .into_iter()
            .enumerate()
            .filter(|entry| entry.1 != Val::NONE)
        {
            let empty = next.mentions(Val::NONE);
            let swapped = left.get(position).copied().filter(|&reg| empty.has(reg));
            if let Some(reg) = swapped.or(((empty & RegSet::MAIN) - RegSet::A).first()) {
                next.define(reg, value);
            }
        }
        changed.push(next);
    }
    changed
}
