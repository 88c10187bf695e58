//! Checks that a case comes out the same however it is spelled.

use std::fs;

use libtest_mimic::Failed;
use tempfile::TempDir;

use crate::case::Case;
use crate::respell::{Edits, Program, RESPELLINGS, vendor_words};
use crate::text::{read_diagnostics, translate_folder};

/// One spelling, and the line of the original that each of its lines comes from.
struct Spelling {
    name: &'static str,
    text: String,
    lines: Vec<usize>,
}

impl Spelling {
    fn new(name: &'static str, original: &str, mut edits: Edits) -> Self {
        edits.sort_by_key(|(range, text)| (range.start, !text.starts_with(')')));
        let (mut spelling, mut done, mut line) = (Self { name, text: String::new(), lines: vec![1] }, 0, 1);
        for (range, text) in edits.into_iter().chain([(original.len()..original.len(), String::new())]) {
            let kept = original[done..range.start].matches('\n').count();
            spelling.lines.extend((line + 1..=line + kept).chain(text.matches('\n').map(|_| line + kept)));
            spelling.text.extend([&original[done..range.start], &text]);
            (done, line) = (range.end, line + kept);
        }
        spelling
    }
}

/// The original and each respelling that changes it are translated as folders of one tree.
pub fn check(case: &Case, original: String) -> Result<(), Failed> {
    let others = case.files().into_iter().filter(|(file, _)| *file != case.main());
    let others = others.filter_map(|(file, _)| fs::read_to_string(file).ok()).collect();
    let (program, work) = (Program::parse(original, others), TempDir::new()?);
    let respelled = RESPELLINGS
        .iter()
        .map(|(name, respell)| (*name, respell(&program)))
        .filter(|(_, edits)| !edits.is_empty());
    let all = [("original", Vec::new())].into_iter().chain(respelled);
    let spellings: Vec<_> = all.map(|(name, edits)| Spelling::new(name, &program.text, edits)).collect();
    for (number, spelling) in spellings.iter().enumerate() {
        let folder = work.path().join(format!("src/{number}"));
        case.copy_to(&folder)?;
        fs::write(folder.join("main.cu"), &spelling.text)?;
    }
    translate_folder(case, work.path(), "src", "out")?;

    let diagnostics = read_diagnostics(&work.path().join("out"))?;
    let outcome = |(number, spelling): (usize, &Spelling)| {
        let main = format!("{number}/main.cu");
        let own = diagnostics.iter().filter(|found| found.file == main);
        let mut marks: Vec<_> = own
            .map(|found| format!("{} at {}", found.code, spelling.lines[found.line as usize - 1]))
            .collect();
        marks.extend(vendor_words(&fs::read_to_string(work.path().join("out").join(main))?));
        Ok(marks)
    };
    let outcomes = spellings.iter().enumerate().map(outcome).collect::<Result<Vec<_>, Failed>>()?;
    let differences: Vec<_> = (spellings.iter().zip(&outcomes).skip(1))
        .map(|(spelling, found)| (spelling, without(&outcomes[0], found), without(found, &outcomes[0])))
        .filter(|(_, lost, gained)| !lost.is_empty() || !gained.is_empty())
        .map(|(spelling, lost, gained)| {
            format!("with {}: lost {lost:?}, gained {gained:?}\n{}", spelling.name, spelling.text)
        })
        .collect();
    if differences.is_empty() { Ok(()) } else { Err(differences.join("\n").into()) }
}

fn without<'a>(all: &'a [String], others: &[String]) -> Vec<&'a String> {
    let mut left: Vec<_> = all.iter().collect();
    for other in others {
        left.iter().position(|one| *one == other).map(|index| left.remove(index));
    }
    left
}
