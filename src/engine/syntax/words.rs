//! The words that C++ and CUDA reserve.

/// Whether a word qualifies a declaration without being part of C++'s grammar for it.
pub fn is_decoration(word: &[u8]) -> bool {
    takes_arguments(word)
        || matches!(
            word,
            b"__device__"
                | b"__host__"
                | b"__global__"
                | b"__shared__"
                | b"__constant__"
                | b"__managed__"
                | b"__forceinline__"
                | b"__forceinline"
                | b"__noinline__"
                | b"__inline__"
                | b"__inline"
                | b"__restrict__"
                | b"__restrict"
                | b"__grid_constant__"
                | b"__extension__"
                | b"__stdcall"
                | b"__cdecl"
        )
}

/// Whether a decoration has parentheses of its own.
pub fn takes_arguments(word: &[u8]) -> bool {
    matches!(
        word,
        b"__launch_bounds__"
            | b"__align__"
            | b"__builtin_align__"
            | b"__attribute__"
            | b"__declspec"
            | b"alignas"
            | b"_Pragma"
            | b"__pragma"
            | b"__cluster_dims__"
            | b"__maxnreg__"
    )
}

pub fn is_keyword(word: &[u8]) -> bool {
    keyword(word).is_some()
}

/// The word as the grammar needs to see it, if it is a keyword. Words that parse alike have one spelling.
pub fn keyword(word: &[u8]) -> Option<&'static str> {
    macro_rules! itself {
        ($($keyword:literal)*) => {
            match std::str::from_utf8(word).ok()? {
                $($keyword => Some($keyword),)*
                "void" | "bool" | "char" | "float" | "double" | "wchar_t" | "_Bool" => Some("int"),
                "true" | "false" | "nullptr" => Some("0"),
                "__asm" | "__asm__" => Some("asm"),
                "__volatile" | "__volatile__" => Some("volatile"),
                "typeof" | "__typeof" | "__typeof__" => Some("decltype"),
                "__alignof" | "__alignof__" => Some("alignof"),
                _ => None,
            }
        };
    }
    itself!(
        "alignof" "and" "asm" "auto" "bitand" "bitor" "break" "case" "catch" "class" "co_await" "co_return" "compl"
        "concept" "const" "consteval" "constexpr" "constinit" "continue" "decltype" "default" "delete" "do" "else"
        "enum" "explicit" "extern" "for" "friend" "goto" "if" "inline" "int" "long" "mutable" "namespace" "new"
        "noexcept" "not" "not_eq" "operator" "or" "private" "protected" "public" "register" "requires" "return"
        "short" "signed" "sizeof" "static" "static_assert" "struct" "switch" "template" "this" "thread_local" "throw"
        "try" "typedef" "typename" "union" "unsigned" "using" "virtual" "volatile" "while" "xor"
    )
}

/// Whether a keyword names a type, or part of one.
pub fn is_builtin_type(word: &[u8]) -> bool {
    matches!(keyword(word), Some("int" | "long" | "short" | "signed" | "unsigned" | "auto"))
}

/// Whether a keyword may stand anywhere among a declaration's specifiers.
pub fn is_specifier(word: &[u8]) -> bool {
    matches!(
        keyword(word),
        Some(
            "const" | "volatile" | "static" | "extern" | "inline" | "constexpr" | "register" | "thread_local"
        )
    )
}

/// Whether a word may follow a function's parameters.
pub fn ends_signature(word: &[u8]) -> bool {
    matches!(
        word,
        b"const"
            | b"volatile"
            | b"noexcept"
            | b"override"
            | b"final"
            | b"mutable"
            | b"requires"
            | b"throw"
            | b"try"
    )
}

/// Whether a word is neither a keyword nor a decoration.
pub fn is_name(word: &[u8]) -> bool {
    !word.is_empty() && !is_keyword(word) && !is_decoration(word)
}
