//! Which files meet in a translation unit, in about as much memory as the includes themselves take.
//!
//! Files are numbered so that a header's includers, direct or not, mostly have neighbouring numbers. The set of
//! them is then a few runs of numbers, however large it is. Two files share a unit if their sets overlap.

use std::ops::Range;

/// Runs of numbers, in order and apart.
pub type Runs = Vec<Range<u32>>;

pub struct Units {
    numbers: Vec<u32>,
    /// For each file, its own number and those of all files that reach it.
    above: Vec<Runs>,
}

impl Units {
    /// `includers` lists, for each file, those that include it.
    pub fn new(includers: &[Vec<usize>]) -> Self {
        let (mut order, has_cycle) = includers_first(includers);
        let mut numbers = vec![0; order.len()];
        for (&file, number) in order.iter().zip(0..) {
            numbers[file] = number;
        }
        let mut above: Vec<Runs> =
            numbers.iter().map(|&number| std::iter::once(number..number + 1).collect()).collect();
        loop {
            let mut has_grown = false;
            for &file in &order {
                let all = merged(includers[file].iter().chain([&file]).flat_map(|&other| &above[other]));
                has_grown |= std::mem::replace(&mut above[file], all) != above[file];
            }
            if !(has_cycle && has_grown) {
                return Self { numbers, above };
            }
            // Headers that include one another pass their sets on both ways.
            order.reverse();
        }
    }

    pub fn above(&self, file: usize) -> &[Range<u32>] {
        &self.above[file]
    }

    /// The file's number alone. It overlaps the set of each file that this one reaches.
    pub fn own(&self, file: usize) -> Range<u32> {
        self.numbers[file]..self.numbers[file] + 1
    }
}

/// The files, each after its includers unless they form a cycle, and whether some do.
fn includers_first(includers: &[Vec<usize>]) -> (Vec<usize>, bool) {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        NotYet,
        Open,
        Done,
    }
    let (mut order, mut has_cycle, mut visits) = (Vec::new(), false, vec![Visit::NotYet; includers.len()]);
    // The most included files go first, so that theirs are the sets that stay in one run.
    let mut starts: Vec<usize> = (0..includers.len()).collect();
    starts.sort_by_key(|&file| std::cmp::Reverse(includers[file].len()));
    for start in starts {
        let mut path =
            Vec::from_iter((visits[start] == Visit::NotYet).then(|| (start, includers[start].iter())));
        while let Some((file, rest)) = path.last_mut() {
            visits[*file] = Visit::Open;
            match rest.next() {
                Some(&next) if visits[next] == Visit::NotYet => path.push((next, includers[next].iter())),
                Some(&next) => has_cycle |= visits[next] == Visit::Open,
                None => {
                    visits[*file] = Visit::Done;
                    order.push(*file);
                    path.pop();
                }
            }
        }
    }
    (order, has_cycle)
}

pub fn merged<'a>(runs: impl Iterator<Item = &'a Range<u32>>) -> Runs {
    let mut runs: Runs = runs.cloned().collect();
    runs.sort_by_key(|run| run.start);
    runs.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    runs.shrink_to_fit();
    runs
}

pub fn overlap(one: &[Range<u32>], other: &[Range<u32>]) -> bool {
    let (few, many) = if one.len() < other.len() { (one, other) } else { (other, one) };
    few.iter().any(|run| {
        many.get(many.partition_point(|before| before.end <= run.start))
            .is_some_and(|next| next.start < run.end)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_runs_hold_exactly_the_files_that_reach_one() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let count = rng.usize(1..24);
            let includers: Vec<Vec<usize>> =
                (0..count).map(|_| (0..rng.usize(0..3)).map(|_| rng.usize(0..count)).collect()).collect();
            let units = Units::new(&includers);
            for file in 0..count {
                let mut reaching = std::collections::BTreeSet::from([file]);
                for _ in 0..count {
                    reaching.extend(reaching.clone().into_iter().flat_map(|known| includers[known].clone()));
                }
                let found = (0..count).filter(|&other| overlap(units.above(file), &[units.own(other)]));
                assert!(found.eq(reaching), "{includers:?}");
            }
        }
    }
}
