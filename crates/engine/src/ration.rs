//! Keeps a runaway script from costing its whole time limit again for each of many resources.
//!
//! Runs that finish cost later ones nothing, and a run that finishes on less fuel gives the same
//! verdict. So less fuel can take a verdict away, but never change one.

use std::collections::HashSet;
use std::sync::Arc;

use healthtrace_lua::limits::FUEL;

/// So many runs may be stopped with all the fuel. Each stop after that leaves a quarter.
const FULL_STOPS: u32 = 2;
/// By then the fuel has reached its floors.
const LAST_COUNTED_STOP: u32 = FULL_STOPS + 5;
/// For a script that has been stopped before.
const FLOOR_AFTER_STOP: u64 = 10_000;
const FLOOR: u64 = 1_000_000;

/// How much fuel runs get, after those that came before them in the input.
#[derive(Clone, Debug, Default)]
pub struct Ration {
    stops: u32,
    stopped: HashSet<Arc<str>>,
    /// What every run gets, in place of the usual amounts.
    fixed: Option<u64>,
}

/// What the runs for one resource took.
#[derive(Clone, Debug, Default)]
pub struct Spending(Vec<Spent>);

#[derive(Clone, Debug)]
pub(crate) struct Spent {
    pub script: Arc<str>,
    pub given: u64,
    pub used: u64,
    /// By the limit on time or on memory.
    pub was_stopped: bool,
}

impl Ration {
    pub(crate) fn at_most(fuel: u64) -> Self {
        Self {
            fixed: Some(fuel),
            ..Self::default()
        }
    }

    pub(crate) fn has_stopped_a_run(&self) -> bool {
        self.stops > 0
    }

    /// To be called for each resource in turn.
    pub fn record(&mut self, spending: &Spending) {
        for spent in spending.0.iter().filter(|spent| spent.was_stopped) {
            self.stops = LAST_COUNTED_STOP.min(self.stops + 1);
            self.stopped.insert(spent.script.clone());
        }
    }

    pub fn is_changed_by(&self, spending: &Spending) -> bool {
        let mut stopped = spending.0.iter().filter(|spent| spent.was_stopped);
        stopped.any(|it| self.stops < LAST_COUNTED_STOP || !self.stopped.contains(&it.script))
    }

    /// Whether runs that were made under an earlier ration would have gone the same under this.
    pub fn allows(&self, spending: &Spending) -> bool {
        spending.0.iter().enumerate().all(|(index, spent)| {
            let fuel = self.fuel_after(&spending.0[..index], &spent.script);
            fuel == spent.given || spent.used < fuel
        })
    }

    /// For the next run of a resource that has already had `spending`.
    pub(crate) fn fuel(&self, spending: &Spending, script: &str) -> u64 {
        self.fuel_after(&spending.0, script)
    }

    fn fuel_after(&self, earlier: &[Spent], script: &str) -> u64 {
        if let Some(fuel) = self.fixed {
            return fuel;
        }
        let more = earlier.iter().filter(|spent| spent.was_stopped).count() as u32;
        let stops = LAST_COUNTED_STOP.min(self.stops + more);
        if stops < FULL_STOPS {
            return FUEL;
        }
        let floor = match self.stopped.contains(script) {
            true => FLOOR_AFTER_STOP,
            false => FLOOR,
        };
        floor.max(FUEL >> (2 * (stops + 1 - FULL_STOPS)))
    }
}

impl Spending {
    pub(crate) fn add(&mut self, spent: Spent) {
        self.0.push(spent);
    }
}

#[cfg(test)]
mod tests {
    use super::{FUEL, Ration, Spending, Spent};

    fn spending(given: u64, used: u64) -> Spending {
        Spending(vec![Spent {
            script: "runaway".into(),
            given,
            used,
            was_stopped: used == given,
        }])
    }

    #[test]
    fn stops_cut_the_fuel_down_to_a_floor_and_finished_runs_do_not() {
        let (mut ration, mut given) = (Ration::default(), Vec::new());
        for _ in 0..9 {
            let fuel = ration.fuel(&Spending::default(), "runaway");
            ration.record(&spending(fuel, fuel - 1));
            ration.record(&spending(fuel, fuel));
            given.push(fuel);
        }
        let cut = [
            8_000_000, 2_000_000, 500_000, 125_000, 31_250, 10_000, 10_000,
        ];
        assert_eq!(given, [&[FUEL; 2][..], &cut].concat());
        assert_eq!(ration.fuel(&Spending::default(), "innocent"), 1_000_000);
        assert!(ration.allows(&spending(FUEL, 9_999)) && !ration.allows(&spending(FUEL, 10_001)));
        assert!(!ration.is_changed_by(&spending(10_000, 10_000)));
    }
}
