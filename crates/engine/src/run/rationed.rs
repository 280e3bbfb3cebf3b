//! Runs that get less than all the fuel, because earlier ones were stopped.

use healthtrace_input::Node;
use healthtrace_lua::{self as lua, Ending, Limit, limits};

use super::{Object, Options, Order, Run, Script, Verdict, script_location, span};
use crate::findings::limit;
use crate::ration::{Ration, Spending, Spent};

impl Script {
    pub(crate) fn verdict_rationed(
        &self,
        resource: &Node,
        options: Options,
        ration: &Ration,
        spending: &mut Spending,
    ) -> Verdict {
        let script = match &self.compiled {
            Ok(script) => script,
            Err(error) => return self.not_compiled(error).verdict,
        };
        let (object, fuel) = (
            Object::new(resource, Order::Sorted),
            ration.fuel(spending, &self.source),
        );
        let run = script.run(&object.items, options.for_lua(false, fuel));
        match self.account(&run, fuel, spending) {
            Some(cut_off) => cut_off.verdict,
            None => Verdict::of(
                &run.ending,
                run.trace.steps.last().map_or(1, |step| step.line),
            ),
        }
    }

    /// Notes what `run` took of `given`, and gives its result if more fuel might have let it end.
    /// That has no path, as thousands of them would make a report of gigabytes.
    pub(super) fn account(
        &self,
        run: &lua::Run,
        given: u64,
        spending: &mut Spending,
    ) -> Option<Run> {
        let is_out_of_fuel = run.ending == Ending::Limit(Limit::Fuel);
        spending.add(Spent {
            script: self.source.clone(),
            given,
            used: if is_out_of_fuel { given } else { run.fuel_used },
            was_stopped: is_out_of_fuel || run.ending == Ending::Limit(Limit::Memory),
        });
        if !is_out_of_fuel || given == limits::FUEL {
            return None;
        }
        let last = run.trace.steps.last();
        let at = last.map(|step| script_location(step.line, span(&self.source, step.span)));
        let verdict = Verdict::error(format!(
            "No verdict: healthtrace stopped at a time limit of {given} operations (fuel), reduced \
             because earlier runs reached a limit."
        ));
        Some(self.without_path(verdict, limit::reduced(at.unwrap_or_default())))
    }
}
