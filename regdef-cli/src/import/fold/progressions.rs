//! Deals numbers into a few evenly spaced runs: 0, 2, 4, 5, 6, 7, 8, 9 are 0 to 8 and 5 to 9, by twos.

use std::collections::BTreeSet;

/// More items than this read worse than one that lists its members.
const MAX_RUNS: usize = 4;
/// The step of a run is the distance from its start to one of the next few numbers.
const STEPS_TRIED: usize = 8;

/// The runs, unless it takes many or they are short.
pub fn find(mut numbers: BTreeSet<usize>) -> Option<Vec<Vec<usize>>> {
    let most = MAX_RUNS.min(numbers.len().div_ceil(3));
    let mut runs = Vec::new();
    while let Some(start) = numbers.pop_first() {
        let run_to = |second: &usize| {
            let spaced = (*second..).step_by(second - start);
            Vec::from_iter([start].into_iter().chain(spaced.take_while(|it| numbers.contains(it))))
        };
        let candidates = numbers.iter().take(STEPS_TRIED).map(run_to);
        let run = candidates.reduce(|best, it| if it.len() > best.len() { it } else { best });
        let run = run.unwrap_or_else(|| vec![start]);
        run.iter().for_each(|number| _ = numbers.remove(number));
        runs.push(run);
        if runs.len() > most {
            return None;
        }
    }
    Some(runs)
}
