//! Runs tree-sitter-cpp over a shape, and remembers the result. Real code has so few shapes that most are known.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tree_sitter::{Parser, TreeCursor};

/// The memory is emptied when it holds this many bytes of shapes.
const MAX_REMEMBERED: usize = 1 << 20;

macro_rules! named {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $($spelling:literal)|+,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum $name {
            $($variant,)*
            Other,
        }

        impl $name {
            fn named(spelling: &str) -> Self {
                match spelling {
                    $($($spelling)|+ => Self::$variant,)*
                    _ => Self::Other,
                }
            }
        }
    };
}

named! {
    /// The grammar's rules, with those that no view tells apart as one.
    Rule {
        Identifier = "identifier",
        FieldIdentifier = "field_identifier",
        TypeIdentifier = "type_identifier" | "namespace_identifier",
        SpecialName = "operator_name" | "destructor_name",
        Conversion = "operator_cast",
        Qualified = "qualified_identifier",
        TemplateFunction = "template_function",
        Template = "template_type" | "template_method",
        Dependent = "dependent_name" | "dependent_type",
        Builtin = "primitive_type" | "sized_type_specifier",
        Auto = "placeholder_type_specifier",
        Class = "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier",
        Decltype = "decltype",
        TypeDescriptor = "type_descriptor",

        Literal = "number_literal" | "string_literal" | "concatenated_string",
        This = "this",
        Member = "field_expression",
        Subscript = "subscript_expression",
        Call = "call_expression",
        Arguments = "argument_list" | "subscript_argument_list",
        Cast = "cast_expression",
        Unary = "unary_expression" | "pointer_expression" | "update_expression",
        Binary = "binary_expression" | "comma_expression",
        Assignment = "assignment_expression",
        Conditional = "conditional_expression",
        Parenthesized = "parenthesized_expression",
        List = "initializer_list",
        Construction = "compound_literal_expression",
        Lambda = "lambda_expression",
        Captures = "lambda_capture_specifier",
        Unevaluated = "sizeof_expression" | "alignof_expression",
        Asm = "gnu_asm_expression",
        OtherExpression = "new_expression" | "delete_expression" | "fold_expression" | "co_await_expression"
            | "parameter_pack_expansion" | "requires_expression",

        Block = "compound_statement",
        If = "if_statement",
        Else = "else_clause",
        Condition = "condition_clause",
        While = "while_statement",
        Do = "do_statement",
        For = "for_statement",
        RangeFor = "for_range_loop",
        Switch = "switch_statement",
        Case = "case_statement",
        Return = "return_statement",
        Break = "break_statement",
        Continue = "continue_statement",
        Jump = "goto_statement" | "throw_statement",
        ExpressionStatement = "expression_statement",
        OtherStatement = "try_statement" | "labeled_statement" | "static_assert_declaration" | "using_declaration",

        Declaration = "declaration" | "field_declaration",
        Parameter = "parameter_declaration" | "optional_parameter_declaration",
        ParameterPack = "variadic_parameter_declaration",
        Typedef = "type_definition",
        Alias = "alias_declaration",
        Definition = "function_definition",
        TemplateDeclaration = "template_declaration",
        TemplateParameters = "template_parameter_list",
        TypeParameter = "type_parameter_declaration" | "optional_type_parameter_declaration",
        Friend = "friend_declaration",
        Enumerator = "enumerator",
        Members = "field_declaration_list" | "enumerator_list",
        Bases = "base_class_clause",
        InitDeclarator = "init_declarator",
        PointerDeclarator = "pointer_declarator" | "abstract_pointer_declarator" | "pointer_type_declarator",
        ReferenceDeclarator = "reference_declarator" | "abstract_reference_declarator",
        ArrayDeclarator = "array_declarator" | "abstract_array_declarator",
        FunctionDeclarator = "function_declarator" | "abstract_function_declarator",
        InnerDeclarator = "parenthesized_declarator" | "abstract_parenthesized_declarator" | "variadic_declarator"
            | "structured_binding_declarator",
        Parameters = "parameter_list",
        TrailingReturn = "trailing_return_type",
        MemberInitializers = "field_initializer_list",
    }
}

named! {
    /// The part that a node plays in its parent.
    Field {
        Name = "name",
        Scope = "scope",
        Type = "type",
        Declarator = "declarator",
        Value = "value" | "default_value",
        Parameters = "parameters",
        Body = "body",
        Callee = "function",
        Arguments = "arguments" | "indices",
        Operand = "argument",
        Member = "field",
        Left = "left",
        Operator = "operator",
        Right = "right",
        Initializer = "initializer",
        Condition = "condition",
        Update = "update",
        Then = "consequence",
        Otherwise = "alternative",
    }
}

/// A node of a shape. They are listed with each before its children.
pub struct Parsed {
    pub rule: Rule,
    pub field: Field,
    pub bytes: Range<usize>,
    pub depth: usize,
}

#[derive(Default)]
struct Memory {
    parser: Option<Parser>,
    shapes: FxHashMap<Box<str>, Option<Rc<[Parsed]>>>,
    bytes: usize,
}

thread_local! {
    static MEMORY: RefCell<Memory> = RefCell::default();
}

/// The nodes that start within some bytes of a text. `None` if the text has an error.
pub fn parse(text: &str, within: Range<usize>) -> Option<Rc<[Parsed]>> {
    MEMORY.with_borrow_mut(|memory| {
        if let Some(known) = memory.shapes.get(text) {
            return known.clone();
        }
        let parser = memory.parser.get_or_insert_with(Parser::new);
        if parser.language().is_none() {
            parser.set_language(&tree_sitter_cpp::LANGUAGE.into()).ok()?;
        }
        let tree = parser.parse(text, None).filter(|tree| !tree.root_node().has_error());
        let nodes = tree.map(|tree| flatten(tree.walk(), within));
        memory.bytes += text.len();
        if memory.bytes > MAX_REMEMBERED {
            memory.bytes = 0;
            memory.shapes.clear();
        }
        memory.shapes.insert(text.into(), nodes.clone());
        nodes
    })
}

fn flatten(mut cursor: TreeCursor<'_>, within: Range<usize>) -> Rc<[Parsed]> {
    let (mut nodes, mut depth) = (Vec::new(), 0);
    loop {
        let (node, field) = (cursor.node(), cursor.field_name().map_or(Field::Other, Field::named));
        let rule = if node.is_named() { Rule::named(node.kind()) } else { Rule::Other };
        if (node.is_named() || field == Field::Operator) && within.contains(&node.start_byte()) {
            nodes.push(Parsed { rule, field, bytes: node.byte_range(), depth });
        }
        if !matches!(rule, Rule::Literal | Rule::Builtin) && cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return nodes.into();
            }
            depth -= 1;
        }
    }
}
