//! Other ways to write the same program, made mechanically from a parse of the whole file.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use tree_sitter::{Node, Parser, Tree};

use crate::common::{files_under, repository};

/// Bytes, and what to put in their place.
pub type Edits = Vec<(Range<usize>, String)>;
pub type Respelling = fn(&Program) -> Edits;

pub const RESPELLINGS: [(&str, Respelling); 7] = [
    ("const", add_const),
    ("parentheses", add_parentheses),
    ("casts", add_casts),
    ("qualifiers in macros", hide_qualifiers),
    ("qualifiers reordered", reorder_qualifiers),
    ("lines broken", break_lines),
    ("identifiers renamed", rename_identifiers),
];

/// What follows each renamed identifier, whose letters are turned round as well.
const RENAMED: &str = "Q7";
const SPACES: [&str; 3] = ["__device__", "__global__", "__shared__"];

pub struct Program {
    pub text: String,
    /// The text of the case's other files, which stay as they are.
    others: String,
    tree: Tree,
    /// Each word outside comments and literals, and whether it lies in a directive.
    words: Vec<(Range<usize>, bool)>,
}

impl Program {
    pub fn parse(text: String, others: String) -> Self {
        let mut plain = text.replace("<<<", "(  ").replace(">>>", ")  ");
        for word in SPACES.iter().chain(&["__host__", "__constant__", "__forceinline__", "__restrict__"]) {
            plain = plain.replace(word, &" ".repeat(word.len()));
        }
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_cpp::LANGUAGE.into()).expect("the grammar loads");
        Self { tree: parser.parse(&plain, None).expect("a parse"), words: words(&text), text, others }
    }

    fn spelling(&self, node: Node<'_>) -> &str {
        &self.text[node.byte_range()]
    }

    /// The nodes of these kinds, apart from those in directives, in a macro's arguments or near an error.
    fn nodes(&self, kinds: &[&str]) -> Vec<Node<'_>> {
        let (mut found, mut waiting) = (Vec::new(), vec![self.tree.root_node()]);
        while let Some(node) = waiting.pop() {
            let callee = node.child_by_field_name("function").map(|callee| self.spelling(callee));
            let is_macro = callee
                .is_some_and(|name| name == "offsetof" || self.text.contains(&format!("#define {name}(")));
            let is_container = node.parent().is_none() || node.kind().starts_with("preproc_");
            if is_macro
                || matches!(node.kind(), "gnu_asm_expression" | "decltype")
                || (node.has_error() && !is_container)
            {
                continue;
            }
            found.extend(kinds.contains(&node.kind()).then_some(node));
            let condition = node.child_by_field_name("condition").filter(|_| is_container);
            waiting.extend(node.children(&mut node.walk()).filter(|&child| Some(child) != condition));
        }
        found
    }

    fn code_words(&self) -> impl Iterator<Item = (Range<usize>, &str)> {
        let in_code = self.words.iter().filter(|(_, in_directive)| !in_directive);
        in_code.map(|(range, _)| (range.clone(), &self.text[range.clone()]))
    }
}

fn words(text: &str) -> Vec<(Range<usize>, bool)> {
    let (mut found, mut at, mut in_directive) = (Vec::new(), 0, false);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let through = |end: &str| rest[1..].find(end).map_or(rest.len(), |index| index + 1 + end.len());
        at += match first {
            _ if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            _ if rest.starts_with("/*") => through("*/"),
            _ if rest.starts_with("R\"(") => through(")\""),
            '"' | '\'' => rest.replace("\\\\", "..").replace(&format!("\\{first}"), "..")[1..]
                .find(first)
                .map_or(1, |end| end + 2),
            '\\' => through("\n"),
            _ if first == '_' || first.is_ascii_alphanumeric() => {
                let length =
                    rest.find(|c: char| c != '_' && !c.is_ascii_alphanumeric()).unwrap_or(rest.len());
                found.extend((!first.is_ascii_digit()).then_some((at..at + length, in_directive)));
                length
            }
            _ => {
                in_directive = first == '#' || (in_directive && first != '\n');
                first.len_utf8()
            }
        };
    }
    found
}

fn around(node: Node<'_>, before: &str, after: &str) -> [(Range<usize>, String); 2] {
    let Range { start, end } = node.byte_range();
    [(start..start, before.into()), (end..end, after.into())]
}

/// `T name` becomes `T const name`, where nothing changes a variable of that name.
fn add_const(program: &Program) -> Edits {
    let changes = program.nodes(&[
        "assignment_expression",
        "update_expression",
        "pointer_expression",
        "gnu_asm_expression",
    ]);
    let targets: Vec<_> =
        changes.iter().filter_map(|node| node.named_child(0)).map(|node| program.spelling(node)).collect();
    let constant = |declaration: Node<'_>| {
        let declarator = declaration.child_by_field_name("declarator")?;
        let name = match (declaration.kind(), declarator.kind()) {
            ("parameter_declaration", "identifier") => declarator,
            (_, "init_declarator") => declarator.child(0).filter(|name| name.kind() == "identifier")?,
            _ => return None,
        };
        let is_free = !program.spelling(declaration).contains("const")
            && !targets.iter().any(|target| target.contains(program.spelling(name)));
        is_free.then(|| (name.start_byte()..name.start_byte(), "const ".into()))
    };
    program.nodes(&["parameter_declaration", "declaration"]).into_iter().filter_map(constant).collect()
}

/// Around each argument, each operand, each object of a member and each label's value.
fn add_parentheses(program: &Program) -> Edits {
    let operands = |node: Node<'_>| {
        let is_operand = |child: &Node<'_>| {
            !matches!(child.kind(), "initializer_list" | "comment" | "parameter_pack_expansion")
        };
        let count = if matches!(node.kind(), "field_expression" | "case_statement") { 1 } else { usize::MAX };
        let is_default = program.spelling(node).starts_with("default");
        let children: Vec<_> = node.named_children(&mut node.walk()).take(count).filter(is_operand).collect();
        children
            .into_iter()
            .filter(|_| !is_default)
            .flat_map(|child| around(child, "(", ")"))
            .collect::<Edits>()
    };
    let nodes = program.nodes(&["argument_list", "binary_expression", "field_expression", "case_statement"]);
    nodes.into_iter().flat_map(operands).collect()
}

/// Each integer, and each member that is read, among the operands of a binary operator.
fn add_casts(program: &Program) -> Edits {
    let is_integer = |node: &Node<'_>| match node.kind() {
        "number_literal" => program.spelling(*node).bytes().all(|byte| byte.is_ascii_digit()),
        _ => ["major", "minor", "warpSize", "threadIdx.x"]
            .iter()
            .any(|end| program.spelling(*node).ends_with(end)),
    };
    let operands = program.nodes(&["number_literal", "field_expression"]).into_iter().filter(is_integer);
    let operands =
        operands.filter(|node| node.parent().is_some_and(|parent| parent.kind() == "binary_expression"));
    let cast = |(index, node)| {
        if index % 2 == 0 { around(node, "(int)", "") } else { around(node, "static_cast<int>(", ")") }
    };
    operands.enumerate().flat_map(cast).collect()
}

fn hide_qualifiers(program: &Program) -> Edits {
    let hidden = |word: &str| format!("said_{}_here", word.trim_matches('_'));
    let uses = program.code_words().filter(|(_, word)| SPACES.contains(word));
    let mut edits: Edits = uses.map(|(range, word)| (range, hidden(word))).collect();
    let used = SPACES.iter().filter(|word| edits.iter().any(|(_, name)| *name == hidden(word)));
    let definitions: String = used.map(|word| format!("#define {} {word}\n", hidden(word))).collect();
    edits.extend((!edits.is_empty()).then_some((0..0, definitions)));
    edits
}

/// `__device__ int f()` becomes `int __device__ f()`.
fn reorder_qualifiers(program: &Program) -> Edits {
    let mut edits = Vec::new();
    for node in program.nodes(&["function_definition", "declaration", "field_declaration"]) {
        let Some(written) = node.child_by_field_name("type") else { continue };
        let start =
            program.text[..node.start_byte()].rfind([';', '{', '}', '\n', '>']).map_or(0, |end| end + 1);
        let leading = program.code_words().filter(|(range, word)| {
            (start..written.start_byte()).contains(&range.start) && SPACES.contains(word)
        });
        for (range, word) in leading {
            edits.extend([
                (range, String::new()),
                (written.end_byte()..written.end_byte(), format!(" {word}")),
            ]);
        }
    }
    edits
}

fn break_lines(program: &Program) -> Edits {
    let is_prefix = |range: &Range<usize>| program.text[range.end..].starts_with(['"', '\'']);
    program
        .code_words()
        .filter(|(range, _)| !is_prefix(range))
        .map(|(range, _)| (range.end..range.end, "\n".into()))
        .collect()
}

/// The variables, parameters and functions that the program declares, unless a library has the name too.
fn rename_identifiers(program: &Program) -> Edits {
    static TAKEN: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
        let folder = repository("mappings");
        let texts = files_under(&folder)
            .into_iter()
            .map(|name| std::fs::read_to_string(folder.join(name)).expect("a table"));
        let keys = |text: String| {
            let entries = text.lines().filter(|line| !line.starts_with('#'));
            let names = entries.flat_map(|line| {
                if line.starts_with("  \"") { line } else { line.split('=').next().unwrap_or_default() }
                    .split(|c: char| c != '_' && !c.is_alphanumeric())
            });
            names.map(String::from).collect::<Vec<_>>()
        };
        texts.flat_map(keys).collect()
    });
    let is_declared = |name: &Node<'_>| {
        name.parent().and_then(|parent| parent.child_by_field_name("declarator")) == Some(*name)
    };
    let is_qualified =
        |name: &str| [".", "->", "::"].iter().any(|mark| program.text.contains(&format!("{mark}{name}")));
    let names: BTreeSet<_> =
        (program.nodes(&["identifier"]).into_iter().filter(is_declared).map(|name| program.spelling(name)))
            .filter(|&name| {
                !TAKEN.contains(name)
                    && !is_qualified(name)
                    && !words(&program.others).into_iter().any(|(word, _)| program.others[word] == *name)
                    && !name.starts_with('_')
                    && !name.ends_with("Idx")
                    && !name.ends_with("Dim")
                    && name != "main"
            })
            .filter(|name| !["hip", "HIP", "cu", "CU"].iter().any(|vendor| name.starts_with(vendor)))
            .collect();
    let renamed = |range: &Range<usize>| {
        let name = Some(&program.text[range.clone()]).filter(|name| names.contains(name))?;
        let is_header =
            program.text[..range.start].rsplit('\n').next().is_some_and(|line| line.starts_with("#include"));
        (!is_header).then(|| (range.clone(), format!("{RENAMED}{}", name.chars().rev().collect::<String>())))
    };
    program.words.iter().filter_map(|(range, _)| renamed(range)).collect()
}

/// The words that show what a translation did: HIP's, ours, and those of CUDA's that are left.
pub fn vendor_words(output: &str) -> Vec<String> {
    let original = |word: &str| match word.split_once(RENAMED) {
        Some((prefix, name)) => prefix.chars().chain(name.chars().rev()).collect(),
        None => word.to_owned(),
    };
    let is_vendors = |word: &String| {
        ["hip", "roc", "cu", "nv"]
            .iter()
            .any(|vendor| word.trim_start_matches('_').to_lowercase().starts_with(vendor))
    };
    let (includes, code): (Vec<_>, Vec<_>) = output.lines().partition(|line| line.starts_with("#include"));
    let code = code.join("\n");
    let mut found: Vec<_> =
        words(&code).into_iter().map(|(range, _)| original(&code[range])).filter(is_vendors).collect();
    // PTX takes another form over several lines, and a header may be included once more.
    found.retain(|word| word != "hipify_ptx");
    found.extend(includes.into_iter().map(|line| line.replace(['<', '>'], "\"")).collect::<BTreeSet<_>>());
    found
}
