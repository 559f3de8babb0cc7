//! Random input to the explorer, the readers and the edit parser. Nothing may panic, hang or print a control character.

use std::fs;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind};
use proptest::{prelude::*, sample::Index};
use ringlab::{
    analysis::{Change, Lab},
    edit::Edit,
    file::{Document, System, SystemOptions, Text},
    internal::{Background, Outcome, Theme, presets},
    scenario::{Keys, Scenario, Strategy as Rule},
    strategy,
};
use termprofile::TermProfile;

use crate::common::{Driver, any_edit, any_scenario, cases, edited, parse};

#[derive(Clone, Debug)]
enum Use {
    Keys(String),
    Chord(char, u8),
    Mouse(u8, u16, u16),
    Paste(String),
    Resize(u16, u16),
    Wait(u64),
}

fn any_use() -> impl Strategy<Value = Use> {
    // Not w or p, which would write files, nor >, which soon makes millions of keys.
    let keys: Vec<char> = "aadd+-ffFc[]<lLuuUr...,1234szzZbO/:oRt?xyJKm ⏎⏎⎋⎋⎋⇥⇥⌫↑↓←→@5東".chars().collect();
    let text = || "[a-e1 @=\"\\\\\u{1b}\t\n東\u{301}\u{200d}😀-]{0,30}";
    prop_oneof![
        12 => prop::sample::select(keys).prop_map(|key| Use::Keys(key.into())),
        3 => any_edit(Rule::ALL).prop_map(|edit| Use::Keys(format!("⎋:{edit}⏎"))),
        1 => (any::<char>(), 0..8u8).prop_map(|(key, held)| Use::Chord(key, held | 2)),
        5 => (0..6u8, 0..130u16, 0..40u16).prop_map(|(kind, x, y)| Use::Mouse(kind, x, y)),
        1 => text().prop_map(Use::Paste),
        2 => (55..135u16, 15..45u16).prop_map(|(width, height)| Use::Resize(width, height)),
        1 => prop_oneof![(0..4u16, 0..4u16), (0..=500u16, 0..=200u16)].prop_map(|(width, height)| Use::Resize(width, height)),
        3 => (0..1500u64).prop_map(Use::Wait),
    ]
}

fn act(driver: &mut Driver, what: Use) {
    let left = MouseButton::Left;
    let kinds = [
        MouseEventKind::Down(left),
        MouseEventKind::Drag(left),
        MouseEventKind::Drag(left),
        MouseEventKind::Up(left),
        MouseEventKind::ScrollUp,
        MouseEventKind::ScrollDown,
    ];
    match what {
        Use::Keys(keys) => driver.type_only(&keys),
        Use::Chord(key, held) => {
            let modifiers = KeyModifiers::from_bits_truncate(held);
            driver
                .send(Event::Key(KeyEvent::new(KeyCode::Char(if "wp>".contains(key) { 'a' } else { key }), modifiers)));
        }
        Use::Mouse(kind, x, y) => driver.mouse(kinds[usize::from(kind)], (x, y)),
        Use::Paste(text) => driver.send(Event::Paste(text)),
        Use::Resize(width, height) => driver.send(Event::Resize(width, height)),
        Use::Wait(milliseconds) => drop(driver.wait(milliseconds)),
    }
}

/// `text` with some stretches cut, doubled or replaced by something awkward.
fn mutated(text: &str, changes: &[(Index, usize, usize)]) -> String {
    const AWKWARD: [&str; 18] = [
        "",
        "\n",
        " ",
        "\"",
        "{",
        "}",
        ";",
        "#",
        "(",
        ")",
        "-1",
        "0",
        "99999999999999999999",
        "1e308",
        "東",
        "\u{1b}",
        "\\",
        "@",
    ];
    let mut text = text.to_owned();
    for &(place, length, kind) in changes {
        let start = text.floor_char_boundary(place.index(text.len() + 1));
        let stretch = start..text.floor_char_boundary(start + length);
        let replacement = AWKWARD.get(kind).map_or_else(|| text[stretch.clone()].repeat(2), ToString::to_string);
        text.replace_range(stretch, &replacement);
    }
    text
}

fn any_changes() -> impl Strategy<Value = Vec<(Index, usize, usize)>> {
    prop::collection::vec((any::<Index>(), 0..12usize, 0..21usize), 1..4)
}

fn is_printable(text: &str) -> bool {
    !text.contains(|c: char| c.is_control() && c != '\n')
}

/// What was read must also place keys, and survive saving.
fn check_outcome(read: Result<Document, String>) {
    match read {
        Err(error) => assert!(is_printable(&error), "{error:?}"),
        Ok(document) => {
            assert_eq!(parse(&document.to_ron(None).unwrap()).unwrap(), document);
            let scenario = Scenario {
                keys: Keys::generated(20),
                vnodes: document.scenario.vnodes.min(5),
                ..Scenario::clone(&document.scenario)
            };
            Outcome::of(&Change::none(scenario.into()), &mut Lab::default()).unwrap();
        }
    }
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn the_explorer_survives_anything(
        scenario in any_scenario(Rule::ALL),
        uses in prop::collection::vec((any_use(), any::<bool>()), 1..50),
        depth in prop::sample::select(&[TermProfile::NoColor, TermProfile::Ansi16, TermProfile::TrueColor][..]),
        is_ascii in any::<bool>(),
    ) {
        let mut driver = Driver::new(Document { scenario, lesson: None }, None, (100, 30), true);
        driver.window.theme = Theme::new(Background::Unknown, depth, is_ascii);
        for (what, lets_work_finish) in uses {
            act(&mut driver, what);
            if lets_work_finish {
                driver.settle();
            }
            let screen = driver.screen();
            prop_assert!(is_printable(&screen) && !screen.contains("NaN"), "{}", screen);
            prop_assert_eq!(strategy::check(driver.explorer.scenario()), Ok(()));
        }
    }
}

proptest! {
    #![proptest_config(cases(600))]

    #[test]
    fn the_readers_of_real_systems_survive_anything(system in 0..5usize, case in any::<Index>(), changes in any_changes()) {
        let system = System::all().nth(system).unwrap();
let folder = fs::read_dir(format!("tests/recordings/{}", system.strategy())).unwrap();
        let mut inputs: Vec<_> = folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "in").collect();
        inputs.sort();
        let text = Text::new("input", mutated(&fs::read_to_string(case.get(&inputs)).unwrap(), &changes));
        let read = SystemOptions { system, pool: None, replicas: None }.read(&text);
        check_outcome(read.map(Document::from).map_err(|error| error.to_string()));
    }

    #[test]
    fn the_scenario_reader_survives_anything(preset in any::<Index>(), changes in any_changes()) {
        let name = *preset.get(&presets::names().collect::<Vec<_>>());
        check_outcome(parse(&mutated(&fs::read_to_string(format!("presets/{name}.ron")).unwrap(), &changes)));
    }

    #[test]
    fn the_edit_parser_survives_anything(scenario in any_scenario(Rule::ALL), edit in any_edit(Rule::ALL), changes in any_changes()) {
        let line = mutated(&edit, &changes);
        if let Ok(edit) = line.parse::<Edit>() {
            prop_assert_eq!(edit.line().parse::<Edit>(), Ok(edit));
        }
        if let Err(error) = edited(&scenario, &line) {
            prop_assert!(is_printable(&error), "{:?}", error);
        }
    }
}

#[test]
fn every_view_draws_at_every_size() {
    for keys in ["a", "4a/x⏎zz", "a⇥", "1a⇥⇥", "⇥⇥⇥", "?", "s", "o", ":", "t   "] {
        let mut driver = Driver::open("start", (80, 24));
        driver.press(keys);
        let sizes = (58..68).flat_map(|width| (17..23).map(move |height| (width, height)));
        for (width, height) in sizes.chain([(1, 1), (1, 200), (500, 1), (60, 200), (500, 18), (500, 200)]) {
            driver.send(Event::Resize(width, height));
            assert_eq!(driver.screen().matches('\n').count(), usize::from(height));
        }
    }
}

/// A lesson's text, a notice and the zoom each take rows, which can leave a view next to none.
#[test]
fn every_view_draws_in_whatever_a_lesson_leaves_it() {
    for keys in ["a", "au", "   au", "    a", "a/key⏎zu", "acu"] {
        let mut driver = Driver::open("tour", (80, 24));
        driver.press(keys);
        for _view in 0..4 {
            driver.press("⇥Uu");
            for (width, height) in
                [60, 61, 70, 100].into_iter().flat_map(|width| (18..=26).map(move |height| (width, height)))
            {
                driver.send(Event::Resize(width, height));
                assert_eq!(driver.screen().lines().count(), usize::from(height));
            }
        }
    }
}
