//! The one table of keys. Dispatch, the footer and the help all read it.

use crossterm::event::{
    KeyCode::{
        self, BackTab, Backspace, Char, Delete, Down, End, Enter, Esc, Home, Left, PageDown, PageUp, Right, Tab, Up,
    },
    KeyEvent, KeyModifiers,
};
use tui_input::InputRequest;

use super::Explorer;
use crate::{lesson::View, scenario::Strategy, strategy};

/// What a key does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    Tweak(Tweak),
    Undo,
    Redo,
    Replay,
    /// Moves the cursor of whatever has one.
    Move(isize),
    /// Moves the cursor in the history.
    Step(isize),
    ScrollKeys(isize),
    Zoom {
        closer: bool,
    },
    Pan(isize),
    CycleView(isize),
    Show(View),
    CycleBars,
    ToggleOrder,
    ToggleBaseline,
    CycleAxis,
    CycleFigure,
    Prompt(Subject),
    ListStrategies,
    Pick,
    Reload,
    Tour,
    Help,
    Next,
    Back,
    Choose(usize),
    Accept,
    Complete,
    ToggleCompared,
    Close,
    ToggleMouse,
    Repaint,
    Suspend,
    Quit,
}

/// An edit that one key makes, to the selected node where it needs one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tweak {
    Add,
    Remove,
    Weight { up: bool },
    Fail,
    FailZone,
    Cascade,
    Vnodes { up: bool },
    Keys { up: bool },
    Limit { up: bool },
    Strategy(Strategy),
}

/// What a prompt asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    Edit,
    Find,
    Save,
    Picture,
}

/// Where a key applies. Several scopes are in force at once, and the innermost wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    Prompt,
    Picker,
    Strategies,
    Confirm,
    Help,
    Question,
    Zoomed,
    Lesson,
    Flows,
    Sweep,
    Scene,
}

/// One row of the table: a few keys that belong together.
pub(super) struct Binding {
    pub scope: Scope,
    pub shown: &'static str,
    /// For the footer.
    pub label: &'static str,
    /// For the help; empty if the footer says it all.
    pub help: &'static str,
    /// Whether the footer offers it now.
    pub is_offered: fn(&Explorer) -> bool,
    pub keys: &'static [(KeyCode, Action)],
}

const ALWAYS: fn(&Explorer) -> bool = |_| true;
const NEVER: fn(&Explorer) -> bool = |_| false;
const HAS_NODES: fn(&Explorer) -> bool = |it| it.focus.selected.is_some();
const HAS_EDITS: fn(&Explorer) -> bool = |it| it.scene.history.present() > 0;

fn spec(explorer: &Explorer) -> &'static strategy::Spec {
    strategy::of(explorer.scenario().strategy)
}

macro_rules! table {
    ($($scope:ident $shown:literal $label:literal $help:literal, $offered:expr, [$($key:expr => $action:expr),*];)*) => {
        &[$(Binding {
            scope: Scope::$scope, shown: $shown, label: $label, help: $help, is_offered: $offered, keys: &[$(($key, $action)),*],
        },)*]
    };
}

/// The footer offers keys in this order, for as long as there is room.
pub(super) const TABLE: &[Binding] = {
    use Action::{
        Accept, Back, Choose, Close, CycleView, Move, Next, Pan, Prompt, ScrollKeys, Step, Tweak as Do, Zoom,
    };
    use Tweak::{Keys, Limit, Vnodes, Weight};
    const FAR: isize = isize::MAX / 2;
    table! {
        Prompt "Enter" "go" "", ALWAYS, [Enter => Accept];
        Prompt "Tab" "complete" "", |it| it.is_typing(Subject::Edit), [Tab => Action::Complete];
        Prompt "↑↓" "history" "", ALWAYS, [Up => Move(-1), Down => Move(1)];
        Prompt "Esc" "cancel" "", ALWAYS, [Esc => Close];
        Picker "↑↓" "choose" "", ALWAYS, [Up => Move(-1), Down => Move(1), PageUp => Move(-10), PageDown => Move(10)];
        Picker "Enter" "open" "", ALWAYS, [Enter => Accept];
        Picker "Esc" "close" "", ALWAYS, [Esc => Close];
        Strategies "↑↓" "choose" "", ALWAYS, [Up => Move(-1), Down => Move(1), Char('k') => Move(-1), Char('j') => Move(1)];
        Strategies "Enter" "switch" "", ALWAYS, [Enter => Accept];
        Strategies "Space" "show in Compare" "", ALWAYS, [Char(' ') => Action::ToggleCompared];
        Strategies "Esc" "close" "", ALWAYS, [Esc => Close, Char('s') => Close, Char('q') => Action::Quit];
        Confirm "y" "replace it" "", ALWAYS, [Char('y') => Accept, Char('Y') => Accept];
        Confirm "n" "keep it" "", ALWAYS, [Char('n') => Close, Char('N') => Close, Esc => Close, Enter => Close];
        Help "↑↓" "scroll" "", ALWAYS, [Up => Move(-1), Down => Move(1), Char('k') => Move(-1), Char('j') => Move(1),
            PageUp => Move(-10), PageDown => Move(10), Char(' ') => Move(10)];
        Help "Esc" "close" "", ALWAYS, [Esc => Close, Enter => Close, Char('?') => Close, Char('q') => Action::Quit];

        Question "1-4" "answer" "answer a lesson's question", ALWAYS,
            [Char('1') => Choose(1), Char('2') => Choose(2), Char('3') => Choose(3), Char('4') => Choose(4)];
        Zoomed "← →" "pan" "pan the zoomed stretch", ALWAYS, [Left => Pan(-1), Right => Pan(1)];
        Lesson "Space" "next" "next step (PageDown, →)", ALWAYS, [Char(' ') => Next, PageDown => Next, Right => Next];
        Lesson "Bksp" "back" "step back (PageUp, ←)", ALWAYS, [Backspace => Back, PageUp => Back, Left => Back];
        Flows "↑↓" "step" "Flows: choose a step", HAS_EDITS, [Up => Step(-1), Down => Step(1)];
        Flows "Enter" "baseline" "Flows: measure from that step", HAS_EDITS, [Enter => Action::ToggleBaseline];
        Flows "J K" "scroll" "Flows: scroll the moved keys", HAS_EDITS,
            [Char('K') => ScrollKeys(-5), Char('J') => ScrollKeys(5), PageUp => ScrollKeys(-20), PageDown => ScrollKeys(20)];
        Sweep "x" "setting" "Sweep: vnodes, nodes or limit", ALWAYS, [Char('x') => Action::CycleAxis];
        Sweep "y" "figure" "Sweep: peak or moved", ALWAYS, [Char('y') => Action::CycleFigure];

        Scene "Esc" "close" "close a lookup or the zoom", Explorer::can_close, [Esc => Close];
        Scene "a" "add" "add a node", ALWAYS, [Char('a') => Do(Tweak::Add)];
        Scene "d" "remove" "remove the selected node", HAS_NODES, [Char('d') => Do(Tweak::Remove), Delete => Do(Tweak::Remove)];
        Scene "+ -" "weight" "raise or lower the node's weight", |it| HAS_NODES(it) && spec(it).weights != strategy::Weights::Ignored,
            [Char('+') => Do(Weight { up: true }), Char('=') => Do(Weight { up: true }), Char('-') => Do(Weight { up: false })];
        Scene "Tab" "view" "the next view", ALWAYS, [Tab => CycleView(1), BackTab => CycleView(-1)];
        Scene "f" "fail" "fail or recover the node", HAS_NODES, [Char('f') => Do(Tweak::Fail)];
        Scene "u" "undo" "undo", HAS_EDITS, [Char('u') => Action::Undo];
        Scene "U" "redo" "redo", |it| it.scene.history.can_redo(), [Char('U') => Action::Redo];
        Scene "/" "find" "find a key, or @60 a position", ALWAYS, [Char('/') => Prompt(Subject::Find)];
        Scene "[ ]" "vnodes" "fewer or more vnodes", |it| spec(it).heeds_vnodes,
            [Char('[') => Do(Vnodes { up: false }), Char(']') => Do(Vnodes { up: true })];
        Scene "l L" "limit" "a tighter or looser limit", |it| spec(it).heeds_limit(),
            [Char('l') => Do(Limit { up: false }), Char('L') => Do(Limit { up: true })];
        Scene "t" "tour" "take the tour", |it| it.scene.course.is_none() && !HAS_EDITS(it), [Char('t') => Action::Tour];
        Scene "o" "open" "open a preset, lesson or file", ALWAYS, [Char('o') => Action::Pick];
        Scene "r" "replay" "replay the last move slowly", HAS_EDITS, [Char('r') => Action::Replay];
        Scene "↑↓" "select" "select a node (j, k, mouse)", HAS_NODES,
            [Up => Move(-1), Down => Move(1), Char('k') => Move(-1), Char('j') => Move(1), Home => Move(-FAR), End => Move(FAR),
            PageUp => Move(-10), PageDown => Move(10)];
        Scene ":" "edit" "type any edit", ALWAYS, [Char(':') => Prompt(Subject::Edit)];
        Scene "z Z" "zoom" "zoom in or out", |it| it.focus.view == View::Explore,
            [Char('z') => Zoom { closer: true }, Char('Z') => Zoom { closer: false }];
        Scene "< >" "keys" "fewer or more keys", ALWAYS, [Char('<') => Do(Keys { up: false }), Char('>') => Do(Keys { up: true })];
        Scene "c" "cascade" "crash the node; watch a cascade", HAS_NODES, [Char('c') => Do(Tweak::Cascade)];
        Scene "F" "fail zone" "fail or recover the node's zone", NEVER, [Char('F') => Do(Tweak::FailZone)];
        Scene "1-4" "strategy" "the classic strategies", NEVER,
            [Char('1') => Do(Tweak::Strategy(Strategy::Modulo)), Char('2') => Do(Tweak::Strategy(Strategy::Ring)),
            Char('3') => Do(Tweak::Strategy(Strategy::Bounded)), Char('4') => Do(Tweak::Strategy(Strategy::Vnodes))];
        Scene "s" "strategies" "all strategies; pick for Compare", NEVER, [Char('s') => Action::ListStrategies];
        Scene "b" "bars" "bars of keys, copies or requests", ALWAYS, [Char('b') => Action::CycleBars];
        Scene "O" "order" "bars as listed, or fullest first", NEVER, [Char('O') => Action::ToggleOrder];
        Scene "w" "save" "save the scenario", ALWAYS, [Char('w') => Prompt(Subject::Save)];
        Scene "p" "picture" "save this screen as SVG", ALWAYS, [Char('p') => Prompt(Subject::Picture)];
        Scene "R" "reload" "reload the open file", NEVER, [Char('R') => Action::Reload];
        Scene "m" "mouse" "free the mouse, to copy text", NEVER, [Char('m') => Action::ToggleMouse];
        Scene "?" "help" "this help", ALWAYS, [Char('?') => Action::Help, KeyCode::F(1) => Action::Help];
        Scene "q" "quit" "quit (Ctrl-C)", ALWAYS, [Char('q') => Action::Quit];
    }
};

/// Whether Ctrl, and whether Alt, is held. Windows reports AltGr as both, and that only chooses the character.
fn chord(key: KeyEvent) -> (bool, bool) {
    let [control, alt] = [KeyModifiers::CONTROL, KeyModifiers::ALT].map(|held| key.modifiers.contains(held));
    (control && !alt, alt && !control)
}

/// `scopes` has the innermost first.
pub(super) fn action_for(key: KeyEvent, scopes: &[Scope]) -> Option<Action> {
    match (chord(key), key.code) {
        ((true, _), Char('c')) => Some(Action::Quit),
        ((true, _), Char('z')) => Some(Action::Suspend),
        ((true, _), Char('l')) => Some(Action::Repaint),
        ((false, false), code) => {
            let bindings = scopes.iter().flat_map(|&scope| TABLE.iter().filter(move |binding| binding.scope == scope));
            bindings.flat_map(|binding| binding.keys).find(|(key, _)| *key == code).map(|(_, action)| *action)
        }
        _ => None,
    }
}

/// What a key does to a line of text.
pub(super) fn typing(key: KeyEvent) -> Vec<InputRequest> {
    vec![match (chord(key), key.code) {
        ((false, false), Char(c)) if !c.is_control() => InputRequest::InsertChar(c),
        ((true, _), Char('w')) | ((_, true), Backspace) => InputRequest::DeletePrevWord,
        ((true, _), Char('h')) | (_, Backspace) => InputRequest::DeletePrevChar,
        ((true, _), Char('u')) => InputRequest::DeleteFromStart,
        ((true, _), Char('k')) => InputRequest::DeleteTillEnd,
        ((true, _), Char('a')) | (_, Home) => InputRequest::GoToStart,
        ((true, _), Char('e')) | (_, End) => InputRequest::GoToEnd,
        (_, Delete) => InputRequest::DeleteNextChar,
        (_, Left) => InputRequest::GoToPrevChar,
        (_, Right) => InputRequest::GoToNextChar,
        _ => return Vec::new(),
    }]
}

/// A paste is only ever text, and on one line.
pub(super) fn pasting(text: &str) -> Vec<InputRequest> {
    const MOST_PASTED: usize = 4096;
    let chars = text.trim_end_matches(['\r', '\n']).chars().take(MOST_PASTED);
    chars.map(|c| InputRequest::InsertChar(if c.is_control() { ' ' } else { c })).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_is_bound_twice_in_one_scope() {
        let bound: Vec<_> = TABLE.iter().flat_map(|row| row.keys.iter().map(|(key, _)| (row.scope, key))).collect();
        for (place, binding) in bound.iter().enumerate() {
            assert!(!bound[..place].contains(binding), "{binding:?}");
        }
    }

    #[test]
    fn altgr_types_a_character() {
        let key = KeyEvent::new(Char(']'), KeyModifiers::CONTROL | KeyModifiers::ALT);
        assert_eq!(action_for(key, &[Scope::Scene]), Some(Action::Tweak(Tweak::Vnodes { up: true })));
    }

    #[test]
    fn the_manual_lists_every_key() {
        let manual = include_str!("../../docs/explorer.md");
        for row in TABLE.iter().filter(|row| !row.help.is_empty()) {
            let keys = row.shown.split(' ').map(|key| format!("`{key}`")).collect::<Vec<_>>().join(" ");
            assert!(manual.contains(&format!("| {keys} ")), "{keys}");
        }
    }
}
