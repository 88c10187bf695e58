//! The instructions that have a translation. To add one, add a row here and its function to the topic's header.
//!
//! A row is an opcode, the operands, and a function of `namespace hipify_ptx`. The first row that fits wins.
//!
//! The opcode is written as in NVIDIA's manual: `{.x}` is optional, `a|b` is either, and a word in capitals is
//! one of the [`CLASSES`]. Types must come in order, other modifiers needn't. The function's template arguments
//! are the [`TYPES`], then the [`FLAGS`]. A part that starts with `_` isn't passed on, and one that starts with
//! `$` takes the place of the next `$` in the function's name.
//!
//! | Operand | Meaning |
//! | --- | --- |
//! | `d`, `d\|d` | the destination, and one with a second result |
//! | `a`, `a?` | a value, and one that may be left out |
//! | `m` | an address |
//! | `d4`, `v4` | a vector of four, as the destination and as values |
//! | `dN`, `vN` | a vector as long as `.v2` or `.x4` says |
//! | `e`, `p` | a destination and a value that may select a part, as in `a.b0` |

use crate::engine::diagnostic::Code;

pub type Row = (&'static str, &'static str, &'static str);

/// What the user should know of a translation: what follows the instruction's name in a sentence, and advice.
pub type Remark = (Code, &'static str, &'static str);

pub struct Topic {
    pub header: &'static str,
    pub remark: Option<Remark>,
    pub rows: &'static [Row],
}

pub const REGISTERS: &str = "hipify/ptx/registers.h";
pub const CARRY: &str = "hipify/ptx/carry.h";
const ACCESS: &str = "hipify/ptx/access.h";
const LANES: &str = "hipify/ptx/lanes.h";
const MATRIX: &str = "hipify/ptx/matrix.h";
const BARRIER: &str = "hipify/ptx/barrier.h";
const VIDEO: &str = "hipify/ptx/video.h";
const SPECIAL: &str = "hipify/ptx/special.h";

const MAY_HANG: Remark = (
    Code::SpinWait,
    "never succeeds while an awaited thread waits its turn in the same wavefront",
    "let all the threads of a wavefront arrive before any of them waits",
);
const EXCHANGES: Remark = (
    Code::PortingNote,
    "takes a slow path: lanes exchange their values around each product on the matrix unit, and gfx10 has no such unit",
    "where its speed matters, keep its registers in local arrays that only `ldmatrix` and `mma` use, or write it with `nvcuda::wmma`",
);
const ONLY_ON_GFX9: Remark = (
    Code::PortingNote,
    "takes a slow path: only gfx9 has a matrix unit for TF32, and lanes exchange their values around each product",
    "where its speed matters, use rocWMMA or Composable Kernel",
);
const SLOWER: Remark = (
    Code::PortingNote,
    "takes a slow path: it becomes shuffles and multiply-adds, with no matrix unit",
    "where its speed matters, use rocWMMA or Composable Kernel",
);
const BY_THE_MANUAL: Remark = (
    Code::BehavesDifferently,
    "follows NVIDIA's manual here, where an H200 gives other results for some large values",
    "check that the code expects what the manual says",
);
const REPEATS: Remark = (
    Code::BehavesDifferently,
    "numbers the warps of a block here, so two blocks on one multiprocessor repeat it",
    "don't use it to share out a multiprocessor's memory",
);
const HAS_GAPS: Remark = (
    Code::BehavesDifferently,
    "has gaps on AMD GPUs, and can exceed the number of multiprocessors",
    "check any array that it indexes",
);

const fn topic(header: &'static str, rows: &'static [Row]) -> Topic {
    Topic { header, remark: None, rows }
}

const fn remarked(header: &'static str, remark: Remark, rows: &'static [Row]) -> Topic {
    Topic { header, remark: Some(remark), rows }
}

pub const CLASSES: &[(&str, &str)] = &[
    ("INT", "u16|s16|u32|s32|u64|s64"),
    ("INT32", "u32|s32"),
    ("LONG", "u32|s32|u64|s64"),
    ("BITS", "b16|b32|b64"),
    ("BYTE", "u8|s8"),
    ("NIBBLE", "u4|s4"),
    ("REAL", "f32|f64"),
    ("HALF", "f16|bf16"),
    ("HALF2", "f16x2|bf16x2"),
    ("FP8", "e4m3|e5m2"),
    ("FP8X2", "e4m3x2|e5m2x2"),
    ("SCALAR", "BITS|INT|REAL"),
    ("STORED", "SCALAR|BYTE|b8"),
    ("ROUND", "rn|rz|rm|rp"),
    ("WHOLE", "rni|rzi|rmi|rpi"),
    ("RELATION", "eq|ne|lt|le|gt|ge"),
    ("COMPARE", "RELATION|lo|ls|hi|hs|equ|neu|ltu|leu|gtu|geu|num|nan"),
    ("LOGIC", "and|or|xor"),
    ("SPACE", "global|shared|local|const"),
    ("ORDER", "relaxed|acquire|release|acq_rel"),
    ("SCOPE", "cta|cluster|gpu|sys"),
    ("VECTOR", "v2|v4|v8"),
];

#[rustfmt::skip]
pub const TYPES: &[(&str, &str)] = &[
    ("pred", "bool"), ("f32", "float"), ("f64", "double"),
    ("b8", "uint8_t"), ("b16", "uint16_t"), ("b32", "uint32_t"), ("b64", "uint64_t"),
    ("u8", "uint8_t"), ("u16", "uint16_t"), ("u32", "uint32_t"), ("u64", "uint64_t"),
    ("s8", "int8_t"), ("s16", "int16_t"), ("s32", "int32_t"), ("s64", "int64_t"),
];

/// The types that `hipify_ptx` defines under PTX's names.
pub const OWN_TYPES: &str =
    "b1 u2 s2 u4 s4 b128 u16x2 s16x2 f16 f16x2 bf16 bf16x2 tf32 e4m3 e5m2 e4m3x2 e5m2x2";

/// The modifiers that change a result, with their names in C++. Any other that a row allows is a default or a hint.
#[rustfmt::skip]
pub const FLAGS: &[(&str, &str)] = &[
    ("NaN", "keep_nan"), ("nan", "unordered"), ("num", "ordered"), ("po", "plus_one"),
    ("lo", "lt"), ("ls", "le"), ("hi", "gt"), ("hs", "ge"),
    ("and", "then_and"), ("or", "then_or"), ("xor", "then_xor"),
    ("add", "then_add"), ("min", "then_min"), ("max", "then_max"),
    ("global", "in_global"), ("shared", "in_shared"), ("local", "in_local"),
    ("volatile", "uncached"), ("cv", "uncached"), ("wt", "uncached"),
];

/// The flags that `hipify_ptx` defines under PTX's names.
pub const OWN_FLAGS: &str = "rz rm rp rna rni rzi rmi rpi ftz sat satfinite relu xorsign clamp shiftamt trans \
    v2 v4 v8 x2 x4 eq ne lt le gt ge equ neu ltu leu gtu geu shr7 shr15 cg cs relaxed acquire release acq_rel sc cta sys";

#[rustfmt::skip]
pub const TOPICS: &[Topic] = &[
    topic(REGISTERS, &[
        ("mov.SCALAR|pred|b128", "d a", "mov"),
        ("mov.BITS|b128", "d v2", "pack"),
        ("mov.b32|b64|b128", "d v4", "pack"),
        ("mov.BITS|b128", "d2 a", "unpack2"),
        ("mov.b32|b64|b128", "d4 a", "unpack4"),
        ("prefetch|prefetchu{._SPACE}{.L1|L2}", "m", "no_effect"),
        ("applypriority|discard{._global}{.L2}", "m a", "no_effect"),
        ("createpolicy.fractional._b64", "d a?", "no_effect"),
        ("fence.proxy.async{._global|shared}", "", "no_effect"),
        ("mbarrier.inval{._shared}._b64", "m", "no_effect"),
        ("griddepcontrol.wait|launch_dependents", "", "no_effect"),
        ("setmaxnreg.inc|dec.sync.aligned._u32", "a", "no_effect"),
    ]),
    topic("hipify/ptx/integer.h", &[
        ("$add|sub.INT", "d a a", "$"),
        ("$add|sub.sat.s32", "d a a", "$"),
        ("add.u16x2|s16x2", "d a a", "add"),
        ("mul.$lo|hi.INT", "d a a", "mul_$"),
        ("mul.wide.u16|s16|INT32", "d a a", "mul_wide"),
        ("mad.$lo|hi.INT", "d a a a", "mad_$"),
        ("mad.wide.u16|s16|INT32", "d a a a", "mad_wide"),
        ("mul24.$lo|hi.INT32", "d a a", "mul24_$"),
        ("mad24.$lo|hi.INT32", "d a a a", "mad24_$"),
        ("$mad|mad24._hi.sat.s32", "d a a a", "$_hi"),
        ("sad.INT", "d a a a", "sad"),
        ("$div|rem.INT", "d a a", "$"),
        ("abs.s16|s32|s64", "d a", "iabs"),
        ("neg.s16|s32|s64", "d a", "neg"),
        ("$min|max{.relu}.INT|u16x2|s16x2", "d a a", "i$"),
        ("dp4a.INT32.INT32", "d a a a", "dp4a"),
        ("dp2a.$lo|hi.INT32.INT32", "d a a a", "dp2a_$"),
    ]),
    topic(CARRY, &[
        ("$add|sub|addc|subc.cc.LONG", "d a a", "$_cc"),
        ("$addc|subc.LONG", "d a a", "$"),
        ("$mad|madc.$lo|hi.cc.LONG", "d a a a", "$_$_cc"),
        ("madc.$lo|hi.LONG", "d a a a", "madc_$"),
    ]),
    topic("hipify/ptx/bits.h", &[
        ("$LOGIC.BITS|pred", "d a a", "bit_$"),
        ("not.BITS", "d a", "bit_not"),
        ("not.pred", "d a", "cnot"),
        ("cnot.BITS", "d a", "cnot"),
        ("lop3._b32", "d a a a a", "lop3"),
        ("shl.BITS", "d a a", "shl"),
        ("shr.BITS|INT", "d a a", "shr"),
        ("shf.$l|r.clamp|wrap._b32", "d a a a", "shf_$"),
        ("$popc|clz|brev.b32|b64", "d a", "$"),
        ("bfind{.shiftamt}.LONG", "d a", "bfind"),
        ("fns._b32", "d a a a", "fns"),
        ("bfe.LONG", "d a a a", "bfe"),
        ("bfi.b32|b64", "d a a a a", "bfi"),
        ("szext.clamp|wrap.INT32", "d a a", "szext"),
        ("bmsk.clamp|wrap._b32", "d a a", "bmsk"),
        ("prmt._b32", "d a a a", "prmt"),
        ("prmt._b32.$f4e|b4e|rc8|ecl|ecr|rc16", "d a a a", "prmt_$"),
    ]),
    topic("hipify/ptx/compare.h", &[
        ("setp.COMPARE{.LOGIC}{.ftz}.SCALAR|HALF", "d a a a?", "setp"),
        ("setp.COMPARE{.LOGIC}{.ftz}.SCALAR|HALF2", "d|d a a a?", "setp_both"),
        ("set.COMPARE{.LOGIC}{.ftz}.u16|s16|INT32|f32|HALF.SCALAR|HALF", "d a a a?", "set"),
        ("set.COMPARE{.LOGIC}{.ftz}.INT32|HALF2.HALF2", "d a a a?", "set"),
        ("selp.SCALAR", "d a a a", "selp"),
        ("slct{.ftz}.SCALAR.s32|f32", "d a a a", "slct"),
        ("testp.$finite|infinite|number|notanumber|normal|subnormal.REAL", "d a", "testp_$"),
    ]),
    topic("hipify/ptx/floating.h", &[
        ("$add|sub|mul{.ROUND}{.ftz}{.sat}.REAL", "d a a", "f$"),
        ("$add|sub|mul{.rn}{.ftz}{.sat}.HALF|HALF2", "d a a", "f$"),
        ("fma|mad{.ROUND}{.ftz}{.sat}.REAL", "d a a a", "fma"),
        ("fma.rn{.ftz}{.sat|relu}.HALF|HALF2", "d a a a", "fma"),
        ("div.ROUND|full{.ftz}.REAL", "d a a", "fdiv"),
        ("div.approx{.ftz}.f32", "d a a", "div_approx"),
        ("$rcp|sqrt.ROUND{.ftz}.REAL", "d a", "$"),
        ("$abs|neg{.ftz}.REAL|HALF|HALF2", "d a", "f$"),
        ("copysign.REAL", "d a a", "copysign"),
        ("$min|max{.ftz}{.NaN}{.xorsign}{.abs}.REAL|HALF|HALF2", "d a a", "f$"),
        ("$rcp|rsqrt.approx{.ftz}.REAL", "d a", "$_approx"),
        ("$sqrt|lg2|sin|cos.approx{.ftz}.f32", "d a", "$_approx"),
        ("$ex2|tanh.approx{.ftz}.f32|HALF|HALF2", "d a", "$_approx"),
    ]),
    topic("hipify/ptx/convert.h", &[
        ("cvt{.sat}.INT|BYTE.INT|BYTE", "d a", "cvt"),
        ("cvt.WHOLE{.ftz}{.sat}.INT|BYTE|REAL|HALF.REAL|HALF", "d a", "cvt"),
        ("cvt{.ROUND}{.ftz}{.sat}.REAL|HALF.INT|BYTE|REAL|HALF", "d a", "cvt"),
        ("cvt.rn|rz|rna{.relu}{.satfinite}.HALF|tf32.f32", "d a", "cvt"),
        ("cvt.rn|rz{.relu}{.satfinite}.HALF2|FP8X2.f32", "d a a", "cvt"),
        ("cvt.rn.satfinite{.relu}.FP8X2.HALF2", "d a", "cvt"),
        ("cvt.rn{.relu}.f16x2.FP8X2", "d a", "cvt"),
        ("cvt.pack._sat.u16|s16._s32", "d a a", "cvt_pack"),
        ("cvt.pack._sat.BYTE|NIBBLE|u2|s2._s32._b32", "d a a a", "cvt_pack"),
    ]),
    topic(VIDEO, &[
        ("$vadd|vsub.INT32.INT32.INT32{.add}", "e p p a?", "$"),
        ("$vabsdiff|vmin|vmax.INT32.INT32.INT32{.sat}{.add|min|max}", "e p p a?", "$"),
        ("$vshl|vshr.INT32.INT32.u32{.sat}.clamp|wrap{.add|min|max}", "e p p a?", "$"),
        ("$vadd2|vsub2|vavrg2|vabsdiff2|vmin2|vmax2.INT32.INT32.INT32{.sat|add}", "e p p a", "$"),
        ("$vadd4|vsub4|vavrg4|vabsdiff4|vmin4|vmax4.INT32.INT32.INT32{.sat|add}", "e p p a", "$"),
        ("$vset|vset2|vset4.INT32.INT32.RELATION{.add}", "e p p a?", "$<uint32_t"),
        ("vmad.INT32.INT32.INT32{.po}{.sat}", "e p p a", "vmad"),
    ]),
    remarked(VIDEO, BY_THE_MANUAL, &[
        ("$vadd|vsub.INT32.INT32.INT32{.sat}{.add|min|max}", "e p p a?", "$"),
        ("vmad.INT32.INT32.INT32{.po}{.sat}.shr7|shr15", "e p p a", "vmad"),
    ]),
    topic(ACCESS, &[
        ("cp.async._ca|cg._shared._global", "m m a a?", "cp_async"),
        ("cp.async.$commit_group|wait_all", "", "cp_async_$"),
        ("cp.async.wait_group", "a", "cp_async_wait_group"),
        ("ld|ldu{.weak|volatile}{.SPACE}{.ca|cg|cs|lu|cv}{.nc}{.VECTOR}.STORED|b128", "dN m", "ld"),
        ("ld{.mmio}.relaxed|acquire.SCOPE{.SPACE}{.VECTOR}.STORED", "dN m", "ld"),
        ("st{.weak|volatile}{.SPACE}{.wb|cg|cs|wt}.STORED|b128", "m a", "st"),
        ("st{.weak|volatile}{.SPACE}{.wb|cg|cs|wt}.VECTOR.STORED", "m vN", "st"),
        ("st{.mmio}.relaxed|release.SCOPE{.SPACE}.STORED", "m a", "st"),
        ("st.relaxed|release.SCOPE{.SPACE}.VECTOR.STORED", "m vN", "st"),
        ("cvta.SPACE._u64", "d a", "cvta"),
        ("cvta.to.SPACE._u64", "d a", "cvta_to"),
        ("isspacep.global|shared|local", "d a", "isspacep"),
        ("fence{.mbarrier_init}{.sc|acq_rel|acquire|release}.SCOPE", "", "fence"),
        ("membar.cta|gl|sys", "", "membar"),
    ]),
    topic("hipify/ptx/atomic.h", &[
        ("atom{.ORDER}{.SCOPE}{.SPACE}.$LOGIC|exch.b32|b64", "d m a", "atom_$"),
        ("atom{.ORDER}{.SCOPE}{.SPACE}.$add|min|max|inc|dec.LONG", "d m a", "atom_$"),
        ("atom{.ORDER}{.SCOPE}{.SPACE}._add{.noftz}.REAL|HALF|HALF2", "d m a", "atom_add"),
        ("atom{.ORDER}{.SCOPE}{.SPACE}._add{.noftz}.VECTOR.f32|HALF|HALF2", "dN m vN", "atom_add"),
        ("atom{.ORDER}{.SCOPE}{.SPACE}.cas.BITS", "d m a a", "atom_cas"),
        ("red{.ORDER}{.SCOPE}{.SPACE}.$LOGIC.b32|b64", "m a", "atom_$"),
        ("red{.ORDER}{.SCOPE}{.SPACE}.$add|min|max|inc|dec.LONG", "m a", "atom_$"),
        ("red{.ORDER}{.SCOPE}{.SPACE}._add{.noftz}.REAL|HALF|HALF2", "m a", "atom_add"),
        ("red{.ORDER}{.SCOPE}{.SPACE}._add{.noftz}.VECTOR.f32|HALF|HALF2", "m vN", "atom_add"),
    ]),
    topic(BARRIER, &[
        ("bar|barrier{._cta}.sync{.aligned}", "a", "bar_sync"),
        ("bar|barrier{._cta}.red.$popc|and|or{.aligned}._u32|pred", "d a a", "bar_$"),
        ("mbarrier.init{._shared}._b64", "m a", "mbarrier_init"),
        ("mbarrier.$arrive|arrive_drop{.noComplete}{._release|relaxed}{._cta}{._shared}._b64", "d m a?", "mbarrier_$"),
        ("mbarrier.pending_count._b64", "d a", "mbarrier_pending_count"),
        ("cp.async.mbarrier.arrive.noinc{._shared}._b64", "m", "mbarrier_arrive"),
        ("cp.async.mbarrier.arrive{._shared}._b64", "m", "mbarrier_copies_done"),
    ]),
    remarked(BARRIER, MAY_HANG, &[
        ("mbarrier.test_wait|try_wait{._acquire|relaxed}{._cta}{._shared}._b64", "d m a a?", "mbarrier_test"),
        ("mbarrier.test_wait|try_wait.parity{._acquire|relaxed}{._cta}{._shared}._b64", "d m a a?", "mbarrier_test_parity"),
    ]),
    topic(LANES, &[
        ("shfl{.sync}.$up|down|bfly|idx._b32", "d a a a a?", "shfl_$"),
        ("shfl{.sync}.$up|down|bfly|idx._b32", "d|d a a a a?", "shfl_$_both"),
        ("vote{.sync}.$all|any|uni|ballot._pred|b32", "d a a?", "vote_$"),
        ("match.$any|all.sync.b32|b64", "d a a", "match_$"),
        ("match.all.sync.b32|b64", "d|d a a", "match_all_both"),
        ("redux.sync.$add|min|max.INT32", "d a a", "redux_$"),
        ("redux.sync.$LOGIC.b32", "d a a", "redux_$"),
        ("elect.sync", "d|d a", "elect"),
        ("activemask._b32", "d", "activemask"),
        ("bar.warp.sync", "a", "bar_warp_sync"),
    ]),
    topic(MATRIX, &[
        ("ldmatrix.sync.aligned.m8n8.x1|x2|x4{.trans}{.shared}._b16", "dN m", "ldmatrix"),
        ("stmatrix.sync.aligned.m8n8.x1|x2|x4{.trans}{.shared}._b16", "m vN", "stmatrix"),
        ("movmatrix.sync.aligned.m8n8._trans._b16", "d a", "movmatrix"),
    ]),
    remarked(MATRIX, EXCHANGES, &[
        ("mma.sync.aligned.m16n8k8.row.col.f32.HALF.HALF.f32", "d4 v2 v1 v4", "mma"),
        ("mma.sync.aligned.m16n8k16.row.col.f32.HALF.HALF.f32", "d4 v4 v2 v4", "mma"),
        ("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16", "d2 v2 v1 v2", "mma"),
        ("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16", "d2 v4 v2 v2", "mma"),
        ("mma.sync.aligned.m16n8k16.row.col.f32.FP8.FP8.f32", "d4 v2 v1 v4", "mma"),
        ("mma.sync.aligned.m16n8k32.row.col.f32.FP8.FP8.f32", "d4 v4 v2 v4", "mma"),
        ("mma.sync.aligned.m16n8k32.row.col.f16.FP8.FP8.f16", "d2 v4 v2 v2", "mma"),
        ("mma.sync.aligned.m8n8k16.row.col{.satfinite}.s32.BYTE.BYTE.s32", "d2 v1 v1 v2", "mma"),
        ("mma.sync.aligned.m16n8k16.row.col{.satfinite}.s32.BYTE.BYTE.s32", "d4 v2 v1 v4", "mma"),
        ("mma.sync.aligned.m16n8k32.row.col{.satfinite}.s32.BYTE.BYTE.s32", "d4 v4 v2 v4", "mma"),
        ("mma.sync.aligned.m8n8k32.row.col{.satfinite}.s32.NIBBLE.NIBBLE.s32", "d2 v1 v1 v2", "mma"),
        ("mma.sync.aligned.m16n8k32.row.col{.satfinite}.s32.NIBBLE.NIBBLE.s32", "d4 v2 v1 v4", "mma"),
        ("mma.sync.aligned.m16n8k64.row.col{.satfinite}.s32.NIBBLE.NIBBLE.s32", "d4 v4 v2 v4", "mma"),
    ]),
    remarked(MATRIX, ONLY_ON_GFX9, &[
        ("mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32", "d4 v2 v1 v4", "mma"),
        ("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32", "d4 v4 v2 v4", "mma"),
    ]),
    remarked(MATRIX, SLOWER, &[
        ("mma.sync.aligned.m8n8k4.row.col{.rn}.f64.f64.f64.f64", "d2 v1 v1 v2", "mma"),
        ("mma.sync.aligned.m16n8k4.row.col{.rn}.f64.f64.f64.f64", "d4 v2 v1 v4", "mma"),
        ("mma.sync.aligned.m16n8k8.row.col{.rn}.f64.f64.f64.f64", "d4 v4 v2 v4", "mma"),
        ("mma.sync.aligned.m16n8k16.row.col{.rn}.f64.f64.f64.f64", "d4 v8 v4 v4", "mma"),
        ("mma.sync.aligned.m8n8k128.row.col.s32.b1.b1.s32.and|xor.popc", "d2 v1 v1 v2", "mma"),
        ("mma.sync.aligned.m16n8k128.row.col.s32.b1.b1.s32.and|xor.popc", "d4 v2 v1 v4", "mma"),
        ("mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and|xor.popc", "d4 v4 v2 v4", "mma"),
        ("mma.sync.aligned.m8n8k4.$row|col.$row|col.f32._f16._f16._f32", "d8 v2 v2 v8", "mma_m8n8k4<hipify_ptx::$_major, hipify_ptx::$_major"),
        ("mma.sync.aligned.m8n8k4.$row|col.$row|col.f16._f16._f16._f16", "d4 v2 v2 v4", "mma_m8n8k4<hipify_ptx::$_major, hipify_ptx::$_major"),
    ]),
    topic(SPECIAL, &[
        ("nanosleep._u32", "a", "nanosleep"),
        ("$trap|brkpt", "", "$"),
    ]),
];

/// The special registers, in the same form. The second column is empty and the third is an expression.
#[rustfmt::skip]
pub const SPECIAL_REGISTERS: &[Topic] = &[
    topic(REGISTERS, &[
        ("%tid.$x|y|z", "", "hipify_ptx::tid_$()"),
        ("%ntid.$x|y|z", "", "hipify_ptx::ntid_$()"),
        ("%ctaid.$x|y|z", "", "hipify_ptx::ctaid_$()"),
        ("%nctaid.$x|y|z", "", "hipify_ptx::nctaid_$()"),
        ("WARP_SZ", "", "32"),
    ]),
    topic(LANES, &[
        ("%laneid", "", "hipify_ptx::laneid()"),
        ("%lanemask_eq", "", "hipify_ptx::lanemask_eq()"),
        ("%lanemask_lt", "", "hipify_ptx::lanemask_lt()"),
        ("%lanemask_le", "", "hipify_ptx::lanemask_le()"),
        ("%lanemask_gt", "", "hipify_ptx::lanemask_gt()"),
        ("%lanemask_ge", "", "hipify_ptx::lanemask_ge()"),
    ]),
    remarked(LANES, REPEATS, &[
        ("%warpid", "", "hipify_ptx::warpid()"),
    ]),
    topic(SPECIAL, &[
        ("%clock|%clock64", "", "hipify_ptx::cycles()"),
        ("%globaltimer|%globaltimer_lo", "", "hipify_ptx::globaltimer()"),
        ("%globaltimer_hi", "", "hipify_ptx::globaltimer_hi()"),
        ("%total_smem_size", "", "hipify_ptx::total_smem_size()"),
        ("%dynamic_smem_size", "", "hipify_ptx::dynamic_smem_size()"),
    ]),
    remarked(SPECIAL, HAS_GAPS, &[
        ("%smid", "", "hipify_ptx::smid()"),
    ]),
];

/// What to do about instructions that have no translation, by how their names start.
pub const ADVICE: &[(&str, &str)] = &[
    ("wgmma tcgen05 wmma mma", "use rocWMMA or Composable Kernel for this product"),
    ("cp.async.bulk cp.reduce tensormap mbarrier st.async", "copy with `cp.async` or with loads and stores"),
    ("barrier.cluster clusterlaunchcontrol mapa getctarank %cluster %ncluster", "AMD GPUs have no clusters"),
    ("bar", "AMD GPUs have a barrier only for a whole block, so let every thread take part"),
    ("exit ret", "return from the kernel in C++"),
    ("tex tld4 txq suld sust sured suq", "call HIP's texture and surface functions"),
    ("multimem", "use RCCL"),
];
