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
            match word {
                $($keyword => std::str::from_utf8($keyword).ok(),)*
                b"void" | b"bool" | b"char" | b"float" | b"double" | b"wchar_t" | b"_Bool" => Some("int"),
                b"true" | b"false" | b"nullptr" => Some("0"),
                b"__asm" | b"__asm__" => Some("asm"),
                b"__volatile" | b"__volatile__" => Some("volatile"),
                b"typeof" | b"__typeof" | b"__typeof__" => Some("decltype"),
                b"__alignof" | b"__alignof__" => Some("alignof"),
                _ => None,
            }
        };
    }
    itself!(
        b"alignof" b"and" b"asm" b"auto" b"bitand" b"bitor" b"break" b"case" b"catch" b"class" b"co_await"
        b"co_return" b"compl" b"concept" b"const" b"consteval" b"constexpr" b"constinit" b"continue"
        b"decltype" b"default" b"delete" b"do" b"else" b"enum" b"explicit" b"extern" b"for" b"friend" b"goto"
        b"if" b"inline" b"int" b"long" b"mutable" b"namespace" b"new" b"noexcept" b"not" b"not_eq"
        b"operator" b"or" b"private" b"protected" b"public" b"register" b"requires" b"return" b"short"
        b"signed" b"sizeof" b"static" b"static_assert" b"struct" b"switch" b"template" b"this"
        b"thread_local" b"throw" b"try" b"typedef" b"typename" b"union" b"unsigned" b"using" b"virtual"
        b"volatile" b"while" b"xor"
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
