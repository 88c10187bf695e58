//! Tells a failure in code that is compiled from one in a helper, which stops only the files that use it.
//!
//! ```cpp
//! inline void quiet() { cusolverDnLoggerForceDisable(); }   // in a header: fails only if it is used
//! int main() { quiet(); }                                   // so this line gets a warning too
//! ```

use std::cell::OnceCell;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::diagnostic::{Code, Impact};
use crate::engine::rules::Context;
use crate::engine::semantic::helpers::{FailingHelper, Form, Helper};

/// The helpers of one file that fail the build where they are used.
#[derive(Default)]
pub struct Failing<'a> {
    pub helpers: BTreeSet<FailingHelper>,
    impacts: FxHashMap<(Helper, Code, bool), Impact>,
    /// Those that the project has been told of, in any file of these units.
    known: OnceCell<FxHashSet<&'a FailingHelper>>,
}

/// The impact of a token that fails only once code is generated for it.
pub fn impact(cx: &mut Context<'_>, code: Code, at: usize) -> Impact {
    impact_of_use(cx, code, at, false)
}

fn impact_of_use(cx: &mut Context<'_>, code: Code, at: usize, is_overloaded: bool) -> Impact {
    let needed = if is_overloaded { Impact::BlocksIfUsed } else { Impact::Blocks };
    let helper = cx.is_reportable(code, at).then(|| cx.semantics.helper_around(at)).flatten();
    let Some(helper) = helper else { return needed };
    let key = (helper.clone(), code, is_overloaded);
    if let Some(&known) = cx.failing.impacts.get(&key) {
        return known;
    }
    let is_live = |at: usize| cx.reach(at).is_live;
    let impact = match cx.semantics.with_users(helper, is_live) {
        None => needed,
        Some(_) if !cx.file.is_included() => Impact::BlocksIfUsed,
        Some(helpers) => {
            let is_overloaded =
                is_overloaded || helpers.iter().any(|it| cx.semantics.definitions_of_helper(it, is_live) > 1);
            let failing = |helper| FailingHelper { helper, file: cx.file.path().into(), code, is_overloaded };
            let failing: Vec<_> = helpers.into_iter().map(failing).collect();
            // Includers find their uses only of the helpers that they have been told of.
            let known = cx.failing.known.get_or_init(|| cx.file.failing_helpers().into_iter().collect());
            let are_known = failing.iter().all(|one| known.contains(one));
            cx.failing.helpers.extend(failing);
            if are_known { Impact::BlocksIfUsed } else { needed }
        }
    };
    cx.failing.impacts.insert(key, impact);
    impact
}

/// Reports the file's uses of other files' failing helpers: for each, the first that is compiled, or else the first.
pub fn apply(cx: &mut Context<'_>) {
    for failing in cx.file.failing_helpers() {
        let FailingHelper { helper, file, code, .. } = failing;
        let is_live = |at: usize| cx.reach(at).is_live;
        let uses: Vec<_> = match file == cx.file.path() {
            true => continue,
            false => cx.semantics.uses_of_helper(helper).filter(|&at| is_live(at)).collect(),
        };
        if uses.is_empty() {
            continue;
        }
        let is_class_unnamed = matches!(&helper.form, Form::Method(class)
            if cx.source.occurrences(class, 0..usize::MAX).next().is_none());
        let is_overloaded = failing.is_overloaded
            || is_class_unnamed
            || cx.semantics.definitions_of_helper(helper, is_live) > 0;
        let judged = uses.into_iter().map(|at| (impact_of_use(cx, *code, at, is_overloaded), at));
        let Some((impact, at)) = judged.min() else { continue };
        let name = String::from_utf8_lossy(&helper.name);
        let fault = match (code, is_overloaded) {
            (Code::UnsupportedName, false) => "calls a function that ROCm lacks",
            (Code::UnsupportedName, true) => "may call a function that ROCm lacks",
            (_, false) => "needs inline PTX that has no translation",
            (_, true) => "may need inline PTX that has no translation",
        };
        let advice = format!("see the warning in {file}");
        cx.with_impact(impact, |cx| cx.report_once(*code, at, &name, format!("`{name}` {fault}"), &advice));
    }
}
