//! The words, beyond those in the mapping tables, at which some rule looks.

use crate::engine::lex::{Kind, Tokens};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// `__device__` or `__global__`.
    DeviceQualifier,
    /// Another word that nvcc supplies and HIP spells the same, such as `threadIdx` or `float4`.
    BuiltIn,
    LaunchBounds,
    /// The first `<` of a launch.
    Launch,
    Asm,
    Namespace,
    /// `typedef` or `using`.
    Alias,
    /// `struct` or `class`.
    Class,
    Operator,
    /// `major` or `minor`.
    Major,
    WarpSize,
    /// PyTorch's name for the wavefront's width.
    HardwareWarpSize,
    /// `while`, or a `for` that has no start or no body.
    While,
    Case,
    /// A call of `clock` or `clock64`.
    Clock,
    /// `volatile`, or an atomic that can read a flag.
    SharedRead,
    /// `dlsym`, or another function that finds a function by its name.
    Lookup,
    /// The `return` of `return;`.
    BareReturn,
    /// The first word of `thrust::`, `cub::` or `cuda::`.
    TemplateLibrary,
    Template,
    /// `constexpr` or `static_assert`.
    Constant,
    /// The `<` of what may be a template's arguments that hold a member, as in `sum<this->count>`.
    ArgumentMember,
    /// The `[` of `name[bound] = {`, where the bound is no plain number.
    InitializedArray,
    /// A name in `std` that projects give to global types and variables.
    StandardName,
    /// `_Bool`.
    CBool,
    /// A string literal outside an include.
    String,
    /// A `##`.
    Paste,
}

impl Mark {
    pub const COUNT: usize = Self::Paste as usize + 1;

    /// The mark of a word, some of which count only by what follows them.
    pub fn of_token(tokens: Tokens<'_>, at: usize, word: &[u8]) -> Option<Self> {
        match word {
            b"return" => tokens.is_punct(at + 1, b';').then_some(Self::BareReturn),
            b"thrust" | b"cub" | b"cuda" => {
                (tokens.kind(at + 1) == Kind::Scope).then_some(Self::TemplateLibrary)
            }
            b"for" => {
                let body = tokens.skip(at + 1);
                let is_empty = tokens.is_punct(body, b';') || tokens.partner(body) == Some(body + 1);
                (tokens.is_punct(at + 2, b';') || is_empty).then_some(Self::While)
            }
            b"clock" | b"clock64" => tokens.is_called(at).then_some(Self::Clock),
            _ => Self::of_word(word),
        }
    }

    /// The mark of a `<` that starts no launch, or of a `[`.
    pub fn of_bracket(tokens: Tokens<'_>, at: usize) -> Option<Self> {
        /// How far into the arguments a member is looked for.
        const REACH: usize = 24;
        if tokens.kind_before(at) != Kind::Word {
            return None;
        }
        if tokens.is_punct(at, b'<') {
            let goes_on =
                |&next: &usize| !matches!(tokens.kind(next), Kind::Punct(b';' | b'>') | Kind::Close(_));
            let mut inside = tokens.outermost(at..at + REACH).take_while(goes_on);
            return inside.any(|next| tokens.is_member_access(next)).then_some(Self::ArgumentMember);
        }
        let mut after = tokens.skip(at);
        while tokens.kind(after) == Kind::Open(b'[') && after < at + REACH {
            after = tokens.skip(after);
        }
        let is_initialized =
            tokens.kind(after + usize::from(tokens.is_punct(after, b'='))) == Kind::Open(b'{');
        (is_initialized && (at..after).take(REACH).any(|part| tokens.kind(part) == Kind::Word))
            .then_some(Self::InitializedArray)
    }

    pub fn of_word(word: &[u8]) -> Option<Self> {
        Some(match word {
            b"__device__" | b"__global__" => Self::DeviceQualifier,
            b"__host__" | b"__shared__" | b"__constant__" | b"__managed__" | b"__forceinline__"
            | b"__align__" | b"__syncthreads" | b"threadIdx" | b"blockIdx" | b"blockDim" | b"gridDim"
            | b"dim3" => Self::BuiltIn,
            b"__launch_bounds__" => Self::LaunchBounds,
            b"asm" | b"__asm" | b"__asm__" => Self::Asm,
            b"struct" | b"class" => Self::Class,
            b"typedef" | b"using" => Self::Alias,
            b"namespace" => Self::Namespace,
            b"operator" => Self::Operator,
            b"major" | b"minor" => Self::Major,
            b"warpSize" => Self::WarpSize,
            b"C10_WARP_SIZE" => Self::HardwareWarpSize,
            b"template" => Self::Template,
            b"constexpr" | b"static_assert" => Self::Constant,
            b"arg" | b"array" | b"byte" | b"complex" | b"conj" | b"count" | b"fill" | b"imag" | b"norm"
            | b"polar" | b"proj" | b"real" | b"sample" | b"transform" | b"tuple" => Self::StandardName,
            b"_Bool" => Self::CBool,
            b"while" => Self::While,
            b"case" => Self::Case,
            b"volatile" | b"__volatile__" | b"atomicCAS" | b"atomicExch" | b"atomicOr" | b"atomicAdd" => {
                Self::SharedRead
            }
            b"dlsym" | b"dlvsym" | b"cudaGetDriverEntryPoint" | b"cudaGetDriverEntryPointByVersion" => {
                Self::Lookup
            }
            [.., b's'] if word.ends_with(b"GetProcAddress") => Self::Lookup,
            [.., b'1'..=b'4'] if is_vector_type(word.strip_prefix(b"make_").unwrap_or(word)) => Self::BuiltIn,
            _ => return None,
        })
    }
}

/// Whether a word is one of the built-in vector types, such as `uchar4`.
pub fn is_vector_type(word: &[u8]) -> bool {
    let [element @ .., b'1'..=b'4'] = word else { return false };
    matches!(element, b"float" | b"double")
        || matches!(
            element.strip_prefix(b"u").unwrap_or(element),
            b"char" | b"short" | b"int" | b"long" | b"longlong"
        )
}
