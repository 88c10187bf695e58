//! Every flag that nvcc documents, and what becomes of it.

use super::invocation::Phase;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    /// `-flag value` or `-flag=value`.
    Value,
    /// The same, with commas between items.
    List,
    /// `true` or `false`.
    Switch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It tunes a tool of NVIDIA's, or asks for what clang does anyway.
    Dropped,
    /// Dropping it would give something other than what was asked for. The text says why.
    Refused(&'static str),
    Stop(Phase),
    /// A flag for every compile. A value is joined to it.
    All(&'static str),
    /// The same, for CUDA sources only.
    Hip(&'static str),
    /// A flag for host code, and for the link.
    Host(&'static str),
    Sets(Setting),
}

/// What needs more thought than a new spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Architecture,
    Archiver,
    ArchiverOptions,
    CompileRelocatable(bool),
    CompilerOptions,
    DefaultStream,
    Dependencies(&'static str),
    DependencyFile,
    DependencyTarget,
    DeviceDebug,
    DeviceOptimize,
    DryRun,
    Errors,
    FastMath,
    FlushDenormals,
    ForwardUnknown,
    FuseMultiplyAdd,
    HostCompiler,
    Language,
    Library,
    Link(&'static str),
    LinkerOptions,
    Machine,
    NoDeviceLink,
    Optimize,
    OptionsFile,
    Output,
    OutputFolder,
    PhonyTargets,
    PreciseDivide,
    PreciseRoot,
    PtxasOptions,
    Quiet,
    Relocatable,
    RunArguments,
    Runtime,
    /// A flag of the preprocessor's, whose value is the next argument.
    Search(&'static str),
    Standard,
    Verbose,
}

pub struct Flag {
    /// After two dashes.
    pub long: &'static str,
    /// After one.
    pub short: &'static str,
    pub takes: Takes,
    pub effect: Effect,
}

/// The flags whose value may follow with nothing between, as in `-O3`.
pub const JOINED: &[&str] = &["D", "U", "I", "L", "l", "O", "m", "t"];

/// A row is the long name, the short one where it differs, what the flag takes, and its effect.
macro_rules! flags {
    ($($long:literal $(| $short:literal)? $takes:ident $effect:expr;)*) => {
        &[$(Flag { long: $long, short: [$($short,)? $long][0], takes: Takes::$takes, effect: $effect }),*]
    };
}

const NO_TILES: Effect = Effect::Refused("ROCm has no equivalent of CUDA Tile");
const NO_IR: Effect = Effect::Refused("nothing in ROCm reads NVIDIA's intermediate code");
const NO_SCRIPT: Effect = Effect::Refused("the HIP compiler writes no linker script");
pub const RESOURCE_USAGE: &str = "-Rpass-analysis=kernel-resource-usage";

use Effect::{All, Dropped, Hip, Host, Refused, Sets, Stop};
use Setting::*;

pub const FLAGS: &[Flag] = flags! {
    // Phases
    "cuda" Nothing Refused("only the HIP compiler can compile the host code of a translated file");
    "cubin" Nothing Stop(Phase::Cubin);
    "fatbin" Nothing Stop(Phase::Fatbin);
    "ptx" Nothing Stop(Phase::Ptx);
    "optix-ir" Nothing NO_IR;
    "ltoir" Nothing NO_IR;
    "enable-tile" Nothing Dropped;
    "tile-preview" Value Dropped;
    "tile-only" Nothing NO_TILES;
    "simt-only" Nothing Dropped;
    "tilebc" Nothing NO_TILES;
    "tilecubin" Nothing NO_TILES;
    "tilefatbin" Nothing NO_TILES;
    "tileiras-options" | "Xtileiras" List Dropped;
    "preprocess" | "E" Nothing Stop(Phase::Preprocess);
    "generate-dependencies" | "M" Nothing Sets(Dependencies("-M"));
    "generate-nonsystem-dependencies" | "MM" Nothing Sets(Dependencies("-MM"));
    "generate-dependencies-with-compile" | "MD" Nothing Sets(Dependencies("-MD"));
    "generate-nonsystem-dependencies-with-compile" | "MMD" Nothing Sets(Dependencies("-MMD"));
    "dependency-output" | "MF" Value Sets(DependencyFile);
    "generate-dependency-targets" | "MP" Nothing Sets(PhonyTargets);
    "compile" | "c" Nothing Stop(Phase::Compile);
    "device-c" | "dc" Nothing Sets(CompileRelocatable(true));
    "device-w" | "dw" Nothing Sets(CompileRelocatable(false));
    "device-link" | "dlink" Nothing Stop(Phase::DeviceLink);
    "link" Nothing Stop(Phase::Link);
    "lib" Nothing Stop(Phase::Archive);
    "run" Nothing Stop(Phase::Run);

    // Files and paths
    "output-file" | "o" Value Sets(Output);
    "pre-include" | "include" List Sets(Search("-include"));
    "objdir-as-tempdir" | "objtemp" Nothing Dropped;
    "library" | "l" List Sets(Library);
    "define-macro" | "D" List All("-D");
    "undefine-macro" | "U" List All("-U");
    "include-path" | "I" List Sets(Search("-I"));
    "system-include" | "isystem" List Sets(Search("-isystem"));
    "library-path" | "L" List Sets(Link("-L"));
    "output-directory" | "odir" Value Sets(OutputFolder);
    "compiler-bindir" | "ccbin" Value Sets(HostCompiler);
    "allow-unsupported-compiler" Nothing Dropped;
    "archiver-binary" | "arbin" Value Sets(Archiver);
    "cudart" Value Sets(Runtime);
    "cudadevrt" Value Dropped;
    "libdevice-directory" | "ldir" Value Dropped;
    "target-directory" | "target-dir" Value Dropped;
    "use-local-env" Nothing Dropped;
    "force-cl-env-setup" Nothing Dropped;

    // The compiler and the linker
    "profile" | "pg" Nothing Host("-pg");
    "debug" | "g" Nothing Host("-g");
    "device-debug" | "G" Nothing Sets(DeviceDebug);
    "generate-line-info" | "lineinfo" Nothing Hip("-Xarch_device -gline-tables-only");
    "optimization-info" | "opt-info" List Hip("-Rpass=");
    "optimize" | "O" Value Sets(Optimize);
    "Ofast-compile" | "Ofc" Value Dropped;
    "dopt" Value Sets(DeviceOptimize);
    "dlink-time-opt" | "dlto" Nothing Dropped;
    "lto" Nothing Dropped;
    "gen-opt-lto" Nothing Dropped;
    "ftemplate-backtrace-limit" Value All("-ftemplate-backtrace-limit=");
    "ftemplate-depth" Value All("-ftemplate-depth=");
    "no-exceptions" | "noeh" Nothing All("-fno-exceptions");
    "shared" Nothing Sets(Link("-shared"));
    "x" Value Sets(Language);
    "std" Value Sets(Standard);
    "stdlib" Value Host("-stdlib=");
    "no-host-device-initializer-list" | "nohdinitlist" Nothing Dropped;
    "no-host-device-move-forward" | "nohdmoveforward" Nothing Dropped;
    "expt-relaxed-constexpr" Nothing Dropped;
    "extended-lambda" Nothing Dropped;
    "expt-extended-lambda" Nothing Dropped;
    "machine" | "m" Value Sets(Machine);
    "m64" Nothing Dropped;
    "apply-controls" Value Dropped;

    // Options for other tools
    "compiler-options" | "Xcompiler" List Sets(CompilerOptions);
    "linker-options" | "Xlinker" List Sets(LinkerOptions);
    "archive-options" | "Xarchive" List Sets(ArchiverOptions);
    "ptxas-options" | "Xptxas" List Sets(PtxasOptions);
    "nvlink-options" | "Xnvlink" List Dropped;
    "nvprune-options" | "Xnvprune" List Dropped;

    // The driver
    "static-global-template-stub" Switch Dropped;
    "device-entity-has-hidden-visibility" Switch Dropped;
    "forward-unknown-to-host-compiler" Nothing Sets(ForwardUnknown);
    "forward-unknown-to-host-linker" Nothing Sets(ForwardUnknown);
    "forward-unknown-opts" Nothing Sets(ForwardUnknown);
    "forward-slash-prefix-opts" Nothing Dropped;
    "dont-use-profile" | "noprof" Nothing Dropped;
    "dryrun" Nothing Sets(DryRun);
    "verbose" | "v" Nothing Sets(Verbose);
    "verbose2" | "v2" Nothing Sets(Verbose);
    "threads" | "t" Value Dropped;
    "fmax-errors" Value Hip("-ferror-limit=");
    "split-compile" Value Dropped;
    "split-compile-extended" Value Dropped;
    "fdevice-syntax-only" Nothing Dropped;
    "fdevice-time-trace" Value Dropped;
    "fdevice-time-trace-granularity" Value Dropped;
    "keep" Nothing Dropped;
    "keep-dir" Value Dropped;
    "save-temps" Nothing Dropped;
    "clean-targets" | "clean" Nothing Refused("this program deletes no files of a build");
    "time" Value Dropped;
    "run-args" List Sets(RunArguments);
    "input-drive-prefix" | "idp" Value Dropped;
    "dependency-drive-prefix" | "ddp" Value Dropped;
    "drive-prefix" | "dp" Value Dropped;
    "dependency-target-name" | "MT" Value Sets(DependencyTarget);
    "no-align-double" Nothing Dropped;
    "no-device-link" | "nodlink" Nothing Sets(NoDeviceLink);

    // Code for the GPU
    "gpu-architecture" | "arch" Value Sets(Architecture);
    "gpu-code" | "code" Value Sets(Architecture);
    "generate-code" | "gencode" Value Sets(Architecture);
    "relocatable-device-code" | "rdc" Switch Sets(Relocatable);
    "entries" | "e" List Dropped;
    "maxrregcount" Value Dropped;
    "use_fast_math" Nothing Sets(FastMath);
    "ftz" Switch Sets(FlushDenormals);
    "prec-div" Switch Sets(PreciseDivide);
    "prec-sqrt" Switch Sets(PreciseRoot);
    "fmad" Switch Sets(FuseMultiplyAdd);
    "extra-device-vectorization" Nothing Dropped;
    "prune" Nothing Dropped;
    "default-stream" Value Sets(DefaultStream);

    // The rest
    "disable-warnings" | "w" Nothing Sets(Quiet);
    "keep-device-functions" Nothing Dropped;
    "source-in-ptx" | "src-in-ptx" Nothing Dropped;
    "restrict" Nothing Dropped;
    "Wreorder" Nothing Hip("-Wreorder");
    "Wdefault-stream-launch" Nothing Dropped;
    "Wmissing-launch-bounds" Nothing Dropped;
    "Wext-lambda-captures-this" Nothing Dropped;
    "Wno-deprecated-declarations" Nothing All("-Wno-deprecated-declarations");
    "Wno-deprecated-gpu-targets" Nothing Dropped;
    "Wconversion" Nothing Hip("-Wconversion");
    "Werror" List Sets(Errors);
    "resource-usage" | "res-usage" Nothing Hip(RESOURCE_USAGE);
    "extensible-whole-program" | "ewp" Nothing Dropped;
    "no-compress" Nothing Dropped;
    "qpp-config" Value Refused("ROCm doesn't run on QNX");
    "compile-as-tools-patch" | "astoolspatch" Nothing Refused("it makes patches for NVIDIA's own tools");
    "list-gpu-code" | "code-ls" Nothing Stop(Phase::List("sm"));
    "list-gpu-arch" | "arch-ls" Nothing Stop(Phase::List("compute"));
    "display-error-number" | "err-no" Nothing Dropped;
    "no-display-error-number" | "no-err-no" Nothing Dropped;
    "diag-error" List Dropped;
    "diag-suppress" List Dropped;
    "diag-warn" List Dropped;
    "host-linker-script" | "hls" Value NO_SCRIPT;
    "augment-host-linker-script" | "aug-hls" Nothing NO_SCRIPT;
    "relocatable-link" | "r" Nothing Sets(Link("-r"));
    "brief-diagnostics" | "brief-diag" Switch Dropped;
    "jump-table-density" | "jtd" Value Dropped;
    "relocatable-ptx" | "reloc-ptx" Nothing Dropped;
    "device-stack-protector" Switch Dropped;
    "compress-mode" Value Dropped;
    "concat" Nothing Dropped;
    "frandom-seed" Value All("-frandom-seed=");
    "fdevice-sanitize" Value Refused("compute-sanitizer doesn't run on AMD GPUs");
    "jobserver" Nothing Dropped;
    "skip-ptx-semantics-check" Nothing Dropped;
    "utf-8" Nothing Dropped;
    "safety-compatibility" | "safety-compat" Nothing Dropped;
    "help" | "h" Nothing Stop(Phase::Help);
    "version" | "V" Nothing Stop(Phase::Version);
    "options-file" | "optf" List Sets(OptionsFile);

    // Flags of earlier releases, and undocumented ones that builds use
    "Xcudafe" List Dropped;
    "Xfatbin" List Dropped;
    "Xcicc" List Dropped;
    "cl-version" Value Dropped;
    "relaxed-constexpr" Nothing Dropped;

    // clang's own, so that a build can name AMD GPUs
    "offload-arch" Value Sets(Architecture);
};

/// Either name is taken after either number of dashes.
pub fn find(name: &str) -> Option<&'static Flag> {
    FLAGS.iter().find(|flag| flag.long == name || flag.short == name)
}
