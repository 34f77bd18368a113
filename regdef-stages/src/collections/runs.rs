//! Sets of numbers as ascending runs.

/// The numbers `start..end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Run {
    pub start: u32,
    pub end: u32,
}

impl Run {
    /// The one number `number`.
    #[inline(always)]
    pub fn of(number: u32) -> Self {
        Self { start: number, end: number + 1 }
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        self.end - self.start
    }

    /// The same numbers, as positions in a slice.
    #[inline(always)]
    pub fn positions(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether all these numbers are in `runs`, which ascend and do not touch.
    pub fn is_within(self, runs: &[Run]) -> bool {
        let around = runs.get(runs.partition_point(|other| other.end <= self.start));
        around.is_some_and(|around| around.start <= self.start && self.end <= around.end)
    }

    /// Whether it has a number in common with `runs`, which ascend.
    pub fn meets(self, runs: &[Run]) -> bool {
        runs.get(runs.partition_point(|run| run.end <= self.start))
            .is_some_and(|run| run.start < self.end)
    }

    /// The numbers that the two have in common, if any.
    pub fn common(self, other: Run) -> Option<Run> {
        Some(Run { start: self.start.max(other.start), end: self.end.min(other.end) })
            .filter(|it| it.start < it.end)
    }

    /// The numbers in any of `runs`, as ascending runs that do not touch.
    pub fn merged(mut runs: Vec<Run>) -> Vec<Run> {
        runs.sort_unstable();
        Self::union(&runs, &[])
    }

    /// Adds this run to `runs`, none of which starts after it, joining it to the last if they
    /// touch.
    #[inline(always)]
    pub fn append_to(self, runs: &mut Vec<Run>) {
        match runs.as_mut_slice() {
            [.., last] if last.end >= self.start => {
                if last.end < self.end {
                    last.end = self.end;
                }
            }
            _ => runs.push(self),
        }
    }

    /// The union of two ascending lists of runs.
    pub fn union<'a>(mut one: &'a [Run], mut other: &'a [Run]) -> Vec<Run> {
        let mut union = Vec::with_capacity(one.len() + other.len());
        loop {
            match (one, other) {
                ([a, ..], [b, rest @ ..]) if b.start < a.start => {
                    b.append_to(&mut union);
                    other = rest;
                }
                ([a, rest @ ..], _) => {
                    a.append_to(&mut union);
                    one = rest;
                }
                ([], []) => return union,
                ([], _) => std::mem::swap(&mut one, &mut other),
            }
        }
    }
}

#[test]
fn a_union_joins_runs_that_touch_or_overlap() {
    let runs =
        |ends: &[[u32; 2]]| Vec::from_iter(ends.iter().map(|&[start, end]| Run { start, end }));
    let union =
        Run::union(&runs(&[[0, 2], [8, 20], [30, 31]]), &runs(&[[2, 4], [9, 10], [21, 22]]));
    assert_eq!(union, runs(&[[0, 4], [8, 20], [21, 22], [30, 31]]));
}
