//! Tells PTX from the assembly of CPUs and of AMD GPUs.

use super::opcode::{INSTRUCTIONS, REGISTERS, is_type, listed, root};
use super::scan::{Lexeme, scan};
use super::template::Template;

/// Instructions that no other machine has with a dot after them, and that need no type.
const ONLY_IN_PTX: &str = "bar barrier membar mbarrier cp prefetch prefetchu griddepcontrol setmaxnreg elect \
    isspacep wgmma wmma tcgen05 tensormap clusterlaunchcontrol applypriority discard pmevent";

/// How the names of AMD's instructions start, up to the first underscore.
const AMD_FAMILIES: &str = "v s ds buffer tbuffer global flat scratch image";

pub enum Dialect {
    Ptx,
    Amd,
    /// Nothing but comments.
    Empty,
    /// A CPU's, unless only the device runs it.
    Unknown,
}

pub fn dialect(template: &Template) -> Dialect {
    let lexemes = scan(&template.text).into_iter().map(|(lexeme, _)| lexeme);
    let lexemes: Vec<_> =
        lexemes.filter(|lexeme| !matches!(lexeme, Lexeme::Comment(_) | Lexeme::Directive)).collect();
    let is_amds = |lexeme: &Lexeme| match lexeme {
        Lexeme::Word(word) => word.split_once('_').is_some_and(|(family, _)| listed(AMD_FAMILIES, family)),
        _ => false,
    };
    if lexemes.is_empty() {
        Dialect::Empty
    } else if is_ptx(&lexemes) {
        Dialect::Ptx
    } else if lexemes[0] == Lexeme::Punct(b';') || lexemes.iter().any(is_amds) {
        Dialect::Amd
    } else {
        Dialect::Unknown
    }
}

fn is_ptx(lexemes: &[Lexeme]) -> bool {
    let is_end = |at: usize| matches!(lexemes.get(at), Some(Lexeme::Punct(b';')));
    let has_end = (0..lexemes.len()).any(is_end);
    let shows = |(at, lexeme): (usize, &Lexeme)| {
        let Lexeme::Word(word) = lexeme else { return false };
        let (root, modifiers) = (root(word), word.split('.').skip(1));
        let types = modifiers.clone().filter(|word| is_type(word)).count();
        let is_known = INSTRUCTIONS.has_root(root);
        match root {
            "" => word == ".reg" || (has_end && (types > 0 || word == ".pragma")),
            "trap" | "exit" | "brkpt" => word == root && is_end(at + 1),
            "bra" => has_end && (word == "bra.uni" || matches!(lexemes[0], Lexeme::Punct(b'@'))),
            "fence" => modifiers.clone().any(|word| listed("cta cluster gpu sys proxy", word)),
            _ if REGISTERS.has_root(root) => true,
            _ if word.ends_with('.') => is_known && matches!(lexemes.get(at + 1), Some(Lexeme::Hole)),
            // Arm's vector instructions have types too, but never two of these.
            _ if root.starts_with('v') && root != "vote" => is_known && types >= 2,
            _ => (types > 0 && (is_known || has_end)) || (word != root && listed(ONLY_IN_PTX, root)),
        }
    };
    lexemes.iter().all(|lexeme| matches!(lexeme, Lexeme::Punct(b'{' | b'}')))
        || lexemes.iter().enumerate().any(shows)
}
