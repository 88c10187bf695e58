//! Shell completions and the manual page, made from the definitions of the flags.

use std::io;
use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::Cli;
use crate::error::Result;
use crate::frontends::Exit;
use crate::fs::Attempt;
use crate::report::terminal;

/// Print a shell's completion script
#[derive(clap::Args)]
pub struct CompletionsArgs {
    shell: Shell,
}

pub fn completions(args: &CompletionsArgs) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "hipify-rs", &mut script);
    terminal::print(&script).map(|()| Exit::DONE)
}

pub fn man() -> Result<Exit> {
    terminal::print(&man_page().writing(Path::new("the manual page"))?).map(|()| Exit::DONE)
}

/// One page, with a section for each subcommand.
fn man_page() -> io::Result<Vec<u8>> {
    let mut command = Cli::command();
    command.build();
    let (main, mut page) = (Man::new(command.clone()), Vec::new());
    main.render_title(&mut page)?;
    main.render_name_section(&mut page)?;
    main.render_synopsis_section(&mut page)?;
    main.render_options_section(&mut page)?;
    for subcommand in command.get_subcommands().filter(|subcommand| !subcommand.is_hide_set()) {
        let (man, mut part) = (Man::new(subcommand.clone()), Vec::new());
        man.render_description_section(&mut part)?;
        man.render_synopsis_section(&mut part)?;
        man.render_options_section(&mut part)?;
        page.extend(format!(".SH \"HIPIFY-RS {}\"\n", subcommand.get_name().to_uppercase()).bytes());
        page.extend(String::from_utf8_lossy(&part).replace("\n.SH ", "\n.SS ").bytes());
    }
    main.render_extra_section(&mut page)?;
    Ok(String::from_utf8_lossy(&page).replace("\n.SH EXTRA\n", "\n.SH NOTES\n.nf\n").into())
}
