//! Standard output and standard error.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};

use crate::error::Result;
use crate::fs::Attempt;

pub const BOLD: Style = Style::new().bold();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
pub const BLUE: Style = AnsiColor::Blue.on_default().bold();

/// Writes to standard error, without the styles unless that is a terminal.
pub fn tell(text: &str) {
    let _ = io::stderr().write_all(adapt(text, &io::stderr()).as_bytes());
}

pub fn error(message: impl Display) {
    labelled(RED, "error", message);
}

pub fn warning(message: impl Display) {
    labelled(YELLOW, "warning", message);
}

pub fn note(message: impl Display) {
    labelled(GREEN, "note", message);
}

fn labelled(style: Style, label: &str, message: impl Display) {
    let message = message.to_string();
    let lines: Vec<_> = message.lines().map(printable).collect();
    tell(&format!("{style}{label}{style:#}: {}\n", lines.join("\n")));
}

/// Writes bytes to standard output as they are.
pub fn print(bytes: &[u8]) -> Result<()> {
    Stdout.write_all(bytes).and_then(|()| Stdout.flush()).writing(Path::new("to standard output"))
}

/// Writes to standard output, without the styles unless that is a terminal.
pub fn print_styled(text: &str) -> Result<()> {
    print(adapt(text, &io::stdout()).as_bytes())
}

fn adapt<'a>(text: &'a str, stream: &impl anstream::stream::RawStream) -> Cow<'a, str> {
    match anstream::AutoStream::choice(stream) {
        anstream::ColorChoice::Never => anstream::adapter::strip_str(text).to_string().into(),
        _ => text.into(),
    }
}

/// Text of the user's, with nothing left in it that a terminal would obey.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(char::is_control) {
        text.replace('\t', "    ").replace(char::is_control, "\u{FFFD}").into()
    } else {
        text.into()
    }
}

/// Standard output, where a reader that has seen enough, such as `head`, is no error.
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(io::stdout().write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(io::stdout().flush())
    }
}

fn unless_closed(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}
