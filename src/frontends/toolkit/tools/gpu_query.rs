//! `nvidia-smi`, as far as builds use it to choose an architecture. It reports what translated code is told.

use super::Arguments;
use crate::engine::options::Options;
use crate::error::{Error, Result};
use crate::frontends::wrap::command::Runner;
use crate::toolchain::Targets;

const FLAGS: [(&str, &str); 5] = [
    ("query-gpu=", "query-gpu"),
    ("format=", "format"),
    ("id=", "i"),
    ("list-gpus", "L"),
    ("version", "version"),
];
const USE_AMDS: &str = "it answers only what a build asks; for a GPU's state, run amd-smi";

pub fn run(words: &[String]) -> Result<String> {
    let arguments = Arguments::parse(words, &FLAGS)?;
    if let Some(word) = arguments.unknown.iter().chain(&arguments.operands).next() {
        return Err(Error::new(format!("this toolkit's nvidia-smi doesn't take `{word}`")).help(USE_AMDS));
    }
    let options = Runner::default().config(None)?.options(&mut drop)?;
    let mut gpus: Vec<_> = gpus()?.into_iter().enumerate().collect();
    let count = gpus.len();
    if let Some(ids) = arguments.value("id") {
        gpus.retain(|(index, _)| ids.split(',').any(|id| id.parse() == Ok(*index)));
        if gpus.is_empty() {
            return Err(Error::new(format!("no GPU has the number `{ids}`")));
        }
    }
    let Some(fields) = arguments.value("query-gpu") else {
        let (driver, cuda) = (driver_version(&options), options.cuda_version);
        let title = format!(
            "hipify-rs in place of NVIDIA-SMI {driver}  Driver Version: {driver}  CUDA Version: {}.{}\n",
            cuda.major, cuda.minor
        );
        let list = gpus.iter().map(|(index, target)| format!("GPU {index}: AMD {target}\n"));
        return Ok((!arguments.has("list-gpus")).then_some(title).into_iter().chain(list).collect());
    };

    let fields: Vec<_> = fields.split(',').map(str::trim).collect();
    let has_header = !arguments.values("format").any(|format| format.contains("noheader"));
    let mut text = if has_header { fields.join(", ") + "\n" } else { String::new() };
    for (index, target) in gpus {
        let value = |field: &&str| match *field {
            "compute_cap" => Ok(format!("{}.{}", options.cuda_arch / 100, options.cuda_arch / 10 % 10)),
            "count" => Ok(count.to_string()),
            "driver_version" => Ok(driver_version(&options).into()),
            "index" => Ok(index.to_string()),
            "name" | "gpu_name" => Ok(format!("AMD {target}")),
            _ => Err(Error::new(format!("this toolkit's nvidia-smi has no field `{field}`")).help(USE_AMDS)),
        };
        text += &(fields.iter().map(value).collect::<Result<Vec<_>>>()?.join(", ") + "\n");
    }
    Ok(text)
}

/// This machine's. On a build machine that has none, the first one that code is compiled for.
fn gpus() -> Result<Vec<String>> {
    let installed = Targets::of_each_installed_gpu();
    if !installed.is_empty() {
        return Ok(installed);
    }
    let targets = Targets::of_environment()?.unwrap_or_else(Targets::fallback);
    Ok(targets.iter().take(1).map(String::from).collect())
}

/// One that is new enough for every minor release of the CUDA that the toolkit stands for.
fn driver_version(options: &Options) -> &'static str {
    match options.cuda_version.major {
        ..=11 => "520.00.00",
        12 => "575.00.00",
        _ => "610.00.00",
    }
}
