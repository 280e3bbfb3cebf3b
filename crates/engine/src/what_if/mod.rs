//! Finds small changes to a resource that give it another status.

mod clues;
mod cost;
mod describe;
mod moves;
mod novelty;
mod obstacles;
mod search;
mod values;
mod vocabulary;

use healthtrace_report::{Request, Resource, Status, WhatIf};

use self::search::search;
use crate::judge::Judge;
use crate::{Catalog, Plan};

/// Searches for the resource at `index` of the request's report, whatever `request.what_if` says.
pub fn what_if(request: &Request, catalog: &dyn Catalog, index: usize) -> Result<WhatIf, String> {
    what_if_until(request, catalog, index, None)
}

/// The same search, cut short at its first way to the status `enough`, which may not be the best.
pub fn what_if_until(
    request: &Request,
    catalog: &dyn Catalog,
    index: usize,
    enough: Option<Status>,
) -> Result<WhatIf, String> {
    let request = Request {
        what_if: true,
        ..request.clone()
    };
    let plan = Plan::prepare(&request, catalog);
    Ok(search(plan.find_judge(index)?, enough))
}

pub(crate) fn add_to(resource: &mut Resource, judge: Judge) {
    let found = search(judge, None);
    resource.what_if = Some(found.suggestions);
    resource.what_if_not_found = found.not_found;
}
