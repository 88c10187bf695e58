//! Runs many compilers at once.

use std::num::NonZeroUsize;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::mpsc;
use std::{io, thread};

use crate::error::{Error, Result};
use crate::fs::Attempt;

/// How many commands may run together.
pub struct Jobs<'a> {
    pub limit: NonZeroUsize,
    /// Cargo's or Make's. Each command beyond the first then waits for one of its tokens.
    pub server: Option<&'a jobserver::Client>,
}

enum Event {
    Token(io::Result<jobserver::Acquired>),
    Finished(usize, Result<Output>),
}

impl Jobs<'_> {
    /// Starts the commands in order. `finished` gets each one's index and output, on this thread.
    /// After an error no command starts, and those that run are waited for.
    pub fn run(
        &self,
        commands: Vec<Command>,
        mut finished: impl FnMut(usize, Output) -> Result<()>,
    ) -> Result<()> {
        let (sender, events) = mpsc::channel();
        let broken = |cause| Error::new(format!("cannot use the job server: {cause}"));
        let tokens_to = sender.clone();
        let listen = |server: &jobserver::Client| {
            server.clone().into_helper_thread(move |token| drop(tokens_to.send(Event::Token(token))))
        };
        let helper = self.server.map(listen).transpose().map_err(broken)?;

        let mut waiting = commands.into_iter().enumerate();
        let (mut running, mut tokens, mut has_asked, mut outcome) = (0, Vec::new(), false, Ok(()));
        thread::scope(|scope| {
            loop {
                while outcome.is_ok() && running < self.limit.get() && waiting.len() > 0 {
                    if let Some(helper) = helper.as_ref().filter(|_| running > tokens.len()) {
                        if !std::mem::replace(&mut has_asked, true) {
                            helper.request_token();
                        }
                        break;
                    }
                    if let Some((index, command)) = waiting.next() {
                        let sender = sender.clone();
                        scope.spawn(move || sender.send(Event::Finished(index, execute(command))));
                        running += 1;
                    }
                }
                if running == 0 {
                    return outcome;
                }
                // This process holds the first command's token from birth.
                tokens.truncate(running - 1);
                match events.recv() {
                    Ok(Event::Token(token)) => {
                        has_asked = false;
                        outcome = outcome.and(token.map(|token| tokens.push(token)).map_err(broken));
                    }
                    Ok(Event::Finished(index, output)) => {
                        running -= 1;
                        outcome = outcome.and(output.and_then(|output| finished(index, output)));
                    }
                    Err(_) => return outcome,
                }
            }
        })
    }
}

fn execute(mut command: Command) -> Result<Output> {
    command.stdin(Stdio::null()).output().failed_to("run", Path::new(command.get_program()))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// The most commands that ran together.
    fn peak(limit: usize, server: Option<&jobserver::Client>) -> usize {
        let folder = tempfile::tempdir().unwrap();
        let command = |_| {
            let mut command = Command::new("sh");
            command.args(["-c", "echo + >>log; sleep 0.3; echo - >>log"]).current_dir(folder.path());
            command
        };
        let jobs = Jobs { limit: NonZeroUsize::new(limit).unwrap(), server };
        jobs.run((0..4).map(command).collect(), |_, _| Ok(())).unwrap();
        let log = std::fs::read_to_string(folder.path().join("log")).unwrap();
        assert_eq!(log.lines().count(), 8);
        let counts = log.lines().scan(0, |count, line| {
            *count = if line == "+" { *count + 1 } else { *count - 1 };
            Some(*count)
        });
        counts.max().unwrap()
    }

    #[test]
    fn the_limit_and_the_job_server_hold() {
        assert!(peak(2, None) <= 2);
        assert_eq!(peak(4, Some(&jobserver::Client::new(0).unwrap())), 1);
        let server = jobserver::Client::new(1).unwrap();
        assert!(peak(4, Some(&server)) <= 2);
        assert_eq!(server.available().unwrap(), 1);
    }
}
