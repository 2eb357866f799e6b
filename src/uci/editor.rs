//! Line editing, history and completion on a terminal, by rustyline.

use std::io;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Context, Editor, ExternalPrinter};

use super::completion::{self, Completion};
use super::output::Output;
use super::server::Server;
use crate::chess::Position;
use crate::support::locked;

const PROMPT: &str = "> ";
const HISTORY_LINES: usize = 1000;
/// rustyline holds output back while keys are waiting, so quick answers get this long to come
/// out before the next line is read.
const ANSWER_TIME: Duration = Duration::from_millis(20);

pub struct LineEditor {
    editor: Editor<Helper, DefaultHistory>,
    /// Writes above the line that is being typed.
    printer: Box<dyn ExternalPrinter + Send>,
}

impl LineEditor {
    /// `None` on a terminal that cannot move its cursor.
    pub fn new() -> Option<Self> {
        let config = Config::builder()
            .max_history_size(HISTORY_LINES)
            .ok()?
            .auto_add_history(true)
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true);
        let mut editor = Editor::with_config(config.build()).ok()?;
        let printer = Box::new(editor.create_external_printer().ok()?);
        Some(Self { editor, printer })
    }

    pub fn serve(self) -> io::Result<()> {
        let Self { mut editor, mut printer } = self;
        // The printer can block, as during Ctrl-R, and must not hold up the search. `None` ends it.
        let (sender, texts) = mpsc::channel::<Option<String>>();
        let printing = thread::Builder::new().spawn(move || {
            texts.into_iter().map_while(|text| text).for_each(|text| drop(printer.print(text)));
        })?;
        let sink = sender.clone();
        let output = Arc::new(Output::new(move |text| drop(sink.send(Some(text.to_owned())))));
        let mut server = Server::start(Arc::clone(&output), true)?;
        editor.set_helper(Some(Helper { position: Arc::clone(&server.position) }));
        let has_quit = read_commands(&mut editor, &mut server, &output);
        drop(editor);
        server.finish(has_quit);
        let _ = sender.send(None);
        let _ = printing.join();
        Ok(())
    }
}

/// Returns true at `quit`, and false at the end of the input.
fn read_commands(
    editor: &mut Editor<Helper, DefaultHistory>,
    server: &mut Server,
    output: &Output,
) -> bool {
    let mut is_warned = false;
    loop {
        let line = editor.readline(PROMPT);
        if let Some((columns, _)) = editor.dimensions() {
            output.set_columns(columns.into());
        }
        let was_warned = std::mem::take(&mut is_warned);
        let flow = match line {
            // Pasted text may hold several lines.
            Ok(text) => text.lines().try_for_each(|line| server.accept(Ok(line.into()))),
            Err(ReadlineError::Interrupted) if server.is_busy() => server.accept(Ok("stop".into())),
            Err(ReadlineError::Interrupted) if was_warned => Break(()),
            // Leaving at once would throw away the hash table.
            Err(ReadlineError::Interrupted) => {
                is_warned = true;
                output.send("To leave, press Ctrl-C again or type quit.");
                Continue(())
            }
            Err(ReadlineError::Io(cause)) if cause.kind() == io::ErrorKind::InvalidData => {
                output.complain("the line is not UTF-8");
                Continue(())
            }
            Err(_) => return false,
        };
        if flow.is_break() {
            return true;
        }
        thread::sleep(ANSWER_TIME);
    }
}

struct Helper {
    position: Arc<Mutex<Option<Position>>>,
}

impl Completer for Helper {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let position = *locked(&self.position);
        match completion::complete(&line[..cursor], position) {
            Completion::Words { start, words } => {
                let pair = |word: String| Pair { replacement: format!("{word} "), display: word };
                Ok((start, words.into_iter().map(pair).collect()))
            }
            // A value is the rest of the line, unescaped, which is how quoted paths are completed.
            Completion::Path { start } => {
                let quoted = format!("\"{}", &line[start..cursor]);
                let (_, paths) = FilenameCompleter::new().complete_path(&quoted, quoted.len())?;
                Ok((start, paths))
            }
        }
    }
}

impl rustyline::hint::Hinter for Helper {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Helper {}
impl rustyline::validate::Validator for Helper {}
impl rustyline::Helper for Helper {}
