//! `ringlab sweep`: one figure against one setting, over many seeds.

use std::io::Write;

use super::{
    Result,
    args::{Format, SweepArgs},
    output::{self, Align},
    progress,
};
use crate::{
    analysis::{
        Lab,
        sweep::{Percentiles, Plan, SweepFigure},
    },
    scenario,
    view::plain_bar,
    wording::{self, numbers::counted},
};

pub fn run(args: &SweepArgs, lab: &mut Lab, out: &mut dyn Write) -> Result {
    let (_, history) = args.scene.play(lab)?;
    let plan = Plan::new(history.scenario(), args.against, args.figure, &args.values)?;
    let seeds = if plan.varies() { args.seeds } else { 1 };
    let batch = rayon::current_num_threads().max(seeds as usize / 50);
    let firsts = (0..seeds).step_by(batch);
    let runs = progress::each(lab, "Sweeping", firsts.clone().count(), firsts, |lab, first| {
        plan.run(first..seeds.min(first + batch as u64), lab)
    });
    let results = plan.summarise(&runs.into_iter().collect::<scenario::Result<Vec<_>>>()?.concat());
    let verdict =
        wording::sweep::verdict(&plan, &results, args.within.map_or(Plan::TOLERANCE, |percent| percent.get() / 100.0));
    match args.format {
        Format::Text => {
            writeln!(
                out,
                "{} · {} · {}\n",
                wording::sweep::title(&plan),
                wording::sweep::keys(&plan, &results),
                counted(seeds, "seed")
            )?;
            write_table(out, &plan, &results)?;
            output::paragraph(out, &format!("\n{verdict}"))
        }
        Format::Json => {
            let (strategy, against, figure) = (plan.scenario.strategy.name(), plan.axis.name(), plan.figure.name());
            let present = plan.present;
            output::json(
                out,
                &serde_json::json!({
                    "strategy": strategy, "against": against, "figure": figure, "seeds": seeds, "present": present,
                    "points": results, "verdict": verdict,
                }),
            )
        }
        Format::Csv => {
            let mut columns =
                output::columns(["value", "mean", "min", "p10", "median", "p90", "max", "theory", "counted_p90"]);
            columns[0].0 = plan.axis.name();
            output::csv(out, &columns, results)
        }
    }
}

fn write_table(out: &mut dyn Write, plan: &Plan, results: &[Percentiles]) -> Result {
    let floor = if plan.figure == SweepFigure::Peak { 1.0 } else { 0.0 };
    let scale = results.iter().map(|result| result.median - floor).fold(1e-9, f64::max);
    let on_own_keys = format!("9 in 10 on {}", counted(plan.scenario.keys.count_at_most(), "key"));
    let header =
        [plan.axis.name(), "1 in 10", "median", "9 in 10", "theory", &on_own_keys, "", ""].map(String::from).into();
    let row = |result: &Percentiles| {
        let figures = [Some(result.p10), Some(result.median), Some(result.p90), result.theory, result.counted_p90];
        let figures =
            figures.map(|figure| figure.map(|figure| wording::sweep::figure(plan.figure, figure)).unwrap_or_default());
        let now = if Some(result.value) == plan.present { "← now" } else { "" };
        [
            &[wording::sweep::value(plan.axis, result.value)][..],
            &figures,
            &[plain_bar((result.median - floor) / scale, None, 30), now.into()],
        ]
        .concat()
    };
    output::table(out, &[Align::Right], &std::iter::once(header).chain(results.iter().map(row)).collect::<Vec<_>>())
}
