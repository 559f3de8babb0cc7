//! A scenario with steps: text, edits, predictions, and claims that get checked.

mod claim;
mod figure;

pub use claim::Claim;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    analysis::{
        Lab, Metric,
        sweep::{Axis, SweepFigure},
    },
    edit::{Edit, History},
    scenario::{Error, Name, Result, Scenario, Strategy, Subject, printable},
};
use figure::FigureReader;

/// Steps that start from a scenario. There is at least one.
#[derive(Clone, Debug, PartialEq)]
pub struct Lesson {
    pub start: Arc<Scenario>,
    pub steps: Vec<Step>,
    /// The preset or file that the last step offers.
    pub next: Option<String>,
}

/// One idea. `S` is a scenario, or in a file its written form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "S: Deserialize<'de>"))]
pub struct Step<S = Arc<Scenario>> {
    /// Starts afresh from a built-in preset. Reading a file turns it into `scene`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preset: Option<String>,
    /// Starts afresh from this scenario.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scene: Option<S>,
    /// Holds the edits and the text back until it is answered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ask: Option<Prediction>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<Edit>,
    /// `{moved%}` and the like are filled in from the scene after the edits.
    pub text: String,
    #[serde(default)]
    pub look: Look,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub claims: Vec<Claim>,
}

/// A question with numbered choices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prediction {
    pub question: String,
    pub choices: Vec<String>,
    /// The right choice, counting from 1.
    pub answer: usize,
}

/// One of the explorer's screens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum View {
    #[default]
    Explore,
    Compare,
    Flows,
    Sweep,
}

impl View {
    pub const ALL: [Self; 4] = [Self::Explore, Self::Compare, Self::Flows, Self::Sweep];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Explore => "explore",
            Self::Compare => "compare",
            Self::Flows => "flows",
            Self::Sweep => "sweep",
        }
    }
}

/// What to look at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Look {
    pub view: View,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<Name>,
    /// A key, or `@60` for a position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bars: Option<Metric>,
    /// For Compare.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub strategies: Vec<Strategy>,
    /// For Sweep.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against: Option<Axis>,
    /// For Sweep.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub figure: Option<SweepFigure>,
}

/// A place in a lesson: a step, and for one that asks, whether the question is still open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LessonPosition {
    pub step: usize,
    pub is_asking: bool,
}

/// The scene and the words at one position.
#[derive(Clone, Debug)]
pub struct PlayedStep {
    pub history: History,
    /// The question or the step's text, with its figures filled in. Printable, but for line breaks.
    pub text: String,
    /// Each claim that is false, with the true figure.
    pub false_claims: Vec<String>,
}

impl<S> Step<S> {
    /// The same step with another form of its scene.
    pub fn with_scene<Other>(self, scene: Option<Other>) -> Step<Other> {
        let Self { ask, edits, text, look, claims, .. } = self;
        Step { preset: None, scene, ask, edits, text, look, claims }
    }

    /// Checks what can be checked without playing the step.
    pub fn validate(&self) -> Result<()> {
        figure::check_template(&self.text).map_err(|error| error.about(Subject::Field("text")))?;
        let Some(ask) = &self.ask else { return Ok(()) };
        let choices = ask.choices.len();
        let sound = if (2..=4).contains(&choices) && (1..=choices).contains(&ask.answer) {
            figure::check_template(&ask.question)
        } else {
            Err(Error::Invalid("a question needs 2 to 4 choices, and the number of the right one, from 1".into()))
        };
        sound.map_err(|error| error.about(Subject::Field("ask")))
    }
}

impl Lesson {
    /// The start of step `step`, or of the last if there are fewer.
    pub fn start_of(&self, step: usize) -> LessonPosition {
        let step = step.min(self.steps.len() - 1);
        LessonPosition { step, is_asking: self.steps[step].ask.is_some() }
    }

    /// Every place that "next" stops at, in order.
    pub fn positions(&self) -> impl Iterator<Item = LessonPosition> {
        let of_step = |step| {
            [self.start_of(step)]
                .into_iter()
                .filter(|position| position.is_asking)
                .chain([LessonPosition { step, is_asking: false }])
        };
        (0..self.steps.len()).flat_map(of_step)
    }

    /// Plays the lesson up to `position`. The result depends on nothing else, so a user who strays can always rejoin.
    pub fn play_to(&self, position: LessonPosition, lab: &mut Lab) -> Result<PlayedStep> {
        let steps = &self.steps[..=position.step];
        let first = steps.iter().rposition(|step| step.scene.is_some()).unwrap_or(0);
        let mut history = History::new(steps[first].scene.as_ref().unwrap_or(&self.start).clone());
        for (number, step) in steps.iter().enumerate().skip(first) {
            if number == position.step && position.is_asking {
                break;
            }
            let applied = history.apply_together(&step.edits, lab);
            applied.map_err(|(edit, error)| in_step(number, &format!("'{edit}': "), error))?;
        }
        Self::narrate(&steps[position.step], position, history, lab).map_err(|error| in_step(position.step, "", error))
    }

    fn narrate(step: &Step, position: LessonPosition, mut history: History, lab: &mut Lab) -> Result<PlayedStep> {
        let question = step.ask.as_ref().filter(|_| position.is_asking).map(|ask| &ask.question);
        if question.is_some() && !step.edits.is_empty() {
            // A fresh history, so that the last step's moved keys are not highlighted beside the question.
            history = History::new(history.scenario().clone());
        }
        let mut figures = FigureReader::new(&history, lab);
        let text = figures.fill(question.unwrap_or(&step.text))?;
        let mut false_claims = Vec::new();
        if question.is_none() {
            step.look.node.iter().try_for_each(|node| history.scenario().find(node.as_str()).map(drop))?;
            for claim in &step.claims {
                false_claims.extend(claim.refute(&mut figures)?);
            }
        }
        Ok(PlayedStep { text: reflowed(&text), history, false_claims })
    }
}

fn in_step(step: usize, context: &str, error: Error) -> Error {
    if error == Error::Cancelled { error } else { Error::Invalid(format!("step {}: {context}{error}", step + 1)) }
}

/// Authors break and indent lines to suit the file. Only a blank line breaks one on screen.
fn reflowed(text: &str) -> String {
    let lines: Vec<&str> = text.trim().lines().map(str::trim).collect();
    let paragraphs = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
    paragraphs.map(|lines| printable(&lines.join(" ")).into_owned()).collect::<Vec<_>>().join("\n")
}
