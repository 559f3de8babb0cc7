//! The built-in lessons, giving one, and writing one.

use ringlab::internal::presets;

use crate::common::{Driver, Folder, assert_has, binary, parse, refusal, run};

fn lessons() -> impl Iterator<Item = &'static str> {
    presets::names().filter(|name| presets::load(name).unwrap().lesson.is_some())
}

#[test]
fn every_claim_of_every_lesson_holds() {
    assert_eq!(lessons().count(), 11);
    for name in lessons() {
        assert_has(&run(&format!("report {name}")), "checked");
    }
}

#[test]
fn a_clicker_alone_goes_through_the_whole_course_and_it_all_fits_a_small_screen() {
    let mut driver = Driver::open("start", (80, 24));
    driver.press("t");
    for name in lessons() {
        let lesson = presets::load(name).unwrap().lesson.unwrap();
        for cue in lesson.positions() {
            let screen = driver.press("⎋");
            let rows: Vec<&str> = screen.lines().collect();
            // The text has the five rows under its heading, and the ring keeps the rest.
            assert!(rows[17].starts_with(&format!(" {} ─", lesson.start.title)), "{screen}");
            assert!(rows[17].ends_with(&format!(" {} of {}", cue.step + 1, lesson.steps.len())), "{screen}");
            assert!(!screen.contains('{') && !rows[18..].concat().contains('✗'), "{screen}");
            driver.press("→");
        }
    }
    assert_has(&driver.screen(), "That was the last step");
}

#[test]
fn a_prediction_holds_the_edit_back_until_it_is_answered() {
    let mut driver = Driver::open("tour", (80, 24));
    assert_has(&driver.press("   "), "How many of the seven will move?");
    assert_eq!(driver.names().len(), 3);
    assert_has(&driver.press("2"), "Not so. The answer: Five");
    assert_eq!(driver.names().len(), 4);
    assert_has(&driver.press("⌫3"), "Right: Five");
}

#[test]
fn the_user_can_stray_and_rejoin() {
    let mut driver = Driver::open("tour", (80, 24));
    let step = driver.press("  ");
    assert_has(&driver.press("aa"), "Backspace rejoins");
    assert_eq!(driver.press("⌫↑↑").lines().skip(17).collect::<Vec<_>>(), step.lines().skip(17).collect::<Vec<_>>());
    assert_eq!(driver.names().len(), 3);
}

const OWN: &str = r#"(strategy: Modulo, nodes: [(name: "a")], keys: Generated(100), steps: [
    (text: "First."),
    (edits: ["add"], text: "Now {nodes} nodes.", claims: ["moved < 70%"]),
])"#;

#[test]
fn reloading_keeps_the_step_and_a_broken_file_keeps_the_scene() {
    let folder = Folder::new();
    let mut driver = Driver::open(&folder.write("own.ron", OWN), (120, 36));
    assert_has(&driver.press(" "), "Now 2 nodes.");
    folder.write("own.ron", OWN.replace("Now", "At last"));
    assert_has(&driver.press("R"), "At last 2 nodes.");
    folder.write("own.ron", OWN.replace("edits", "edist"));
    let screen = driver.press("R");
    assert_has(&screen, "own.ron:3:");
    assert_has(&screen, "At last 2 nodes.");
}

#[test]
fn a_report_names_the_step_that_fails_or_lies() {
    let folder = Folder::new();
    let lying = folder.write("own.ron", OWN.replace("< 70%", "below 20%"));
    let error = binary(&format!("report {lying}")).assert().code(1).get_output().stderr.clone();
    assert_has(&String::from_utf8(error).unwrap(), "step 2: the claim 'moved below 20%' is false");
    let failing = folder.write("own.ron", OWN.replace("\"add\"", "\"remove z\""));
    assert_has(&refusal(&format!("report {failing}")), "step 2: 'remove z'");
    assert_has(&parse(&OWN.replace("{nodes}", "{nodez}")).unwrap_err(), "the nearest: nodes");
}

#[test]
fn a_lesson_renders_to_slides_or_to_a_flipbook() {
    let folder = Folder::new();
    let written = run(&format!("render lesson-01-modulo --slides {}", folder.path("slides")));
    let names: Vec<&str> = written.lines().map(|line| line.rsplit(['/', '\\']).next().unwrap()).collect();
    assert_eq!(names, ["step-01.svg", "step-02.svg", "step-03.svg", "step-04-ask.svg", "step-04.svg", "step-05.svg"]);
    assert_has(&folder.read("slides/step-04-ask.svg"), "How many keys move?");
    assert_has(&run("render lesson-01-modulo --flipbook"), "animation:24.00s");
    assert_has(&run("render lesson-01-modulo --step 5"), "Who gave to whom");
}

#[test]
fn stepping_back_before_a_new_scene_is_measured_shows_the_old_one() {
    let lesson = r#"(nodes: [(name: "a")], steps: [(text: "one"), (scene: (nodes: [(name: "b")]), text: "two")])"#;
    let mut driver = Driver::new(parse(lesson).unwrap(), None, (80, 24), false);
    let first = driver.screen();
    driver.type_only(" ");
    let answer = driver.explorer.next_job().unwrap().run(&mut driver.lab);
    driver.explorer.update(ringlab::internal::Event::Answered(answer));
    assert_eq!(driver.press("⌫"), first);
}

#[test]
fn the_next_lesson_is_found_from_an_exported_copy_and_missed_if_it_is_gone() {
    let folder = Folder::new();
    let one = folder.write("one.ron", r#"(nodes: [(name: "a")], steps: [(text: "one")], next: "two.ron")"#);
    assert_has(&run(&format!("report {one}")), "exist");
    folder.write("two.ron", "(nodes: [])");
    let exported = binary("export one.ron").current_dir(folder.path("")).output().unwrap().stdout;
    let elsewhere = Folder::new();
    assert!(!run(&format!("report {}", elsewhere.write("copy.ron", exported))).contains("exist"));
}

#[test]
fn a_claim_can_say_that_two_things_differ() {
    let folder = Folder::new();
    let lesson = |owner: &str| {
        let ron = format!(r#"(nodes: [(name: "a")], steps: [(text: "", claims: ["owner:k != {owner}"])])"#);
        format!("report {}", folder.write("lesson.ron", ron))
    };
    assert_has(&run(&lesson("b")), "1 claim checked");
    assert_has(&refusal(&lesson("a")), "is false: it is a");
}
