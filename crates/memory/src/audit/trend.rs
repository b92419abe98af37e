//! The last 90 days of audits, and which runs stand out from those before them.

use std::path::PathBuf;

use hookward_base::text::printable_path;
use hookward_base::{Environment, NoHome};
use serde::Serialize;

use super::history::{self, Run};
use crate::lifecycle::store::{DAY, seconds};
use crate::text::day_at;

pub const DAYS: i64 = 90;
/// How many earlier runs make the moving mean, at most and at least.
const WINDOW: usize = 14;
const MIN_RUNS: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum TrendError {
    #[error(transparent)]
    NoHome(#[from] NoHome),
    #[error("{} cannot be read: {}", printable_path(.0), .1)]
    Unreadable(PathBuf, std::io::Error),
}

#[derive(Debug, Serialize)]
pub struct Point {
    /// In UTC.
    pub date: String,
    #[serde(flatten)]
    pub run: Run,
    pub findings: usize,
    /// The mean of the earlier runs with the same layers, plus two standard deviations.
    pub threshold: Option<f64>,
    pub spike: bool,
}

#[derive(Debug, Serialize)]
pub struct Trend {
    version: u32,
    /// Oldest first.
    pub runs: Vec<Point>,
    pub unreadable_lines: usize,
}

pub fn trend(env: &Environment, all_projects: bool) -> Result<Trend, TrendError> {
    let (path, project) = (history::file(env)?, history::project_key(env, all_projects));
    let (mut runs, unreadable_lines) =
        history::read(&path).map_err(|it| TrendError::Unreadable(path, it))?;
    runs.retain(|run| run.project == project);
    runs.sort_by_key(|run| run.time);
    Ok(Trend {
        version: 1,
        runs: points(&runs, seconds(env)),
        unreadable_lines,
    })
}

fn points(runs: &[Run], now: i64) -> Vec<Point> {
    let point = |(at, run): (usize, &Run)| {
        // A run with the model finds more than one without, and is no spike for that.
        let earlier = runs[..at]
            .iter()
            .rev()
            .filter(|other| other.layers == run.layers)
            .take(WINDOW);
        let threshold = threshold(
            &earlier
                .map(|other| other.total() as f64)
                .collect::<Vec<_>>(),
        );
        Point {
            date: day_at(run.time).to_string(),
            run: run.clone(),
            findings: run.total(),
            threshold,
            spike: threshold.is_some_and(|threshold| run.total() as f64 > threshold),
        }
    };
    runs.iter()
        .enumerate()
        .filter(|(_, run)| run.time > now - DAYS * DAY)
        .map(point)
        .collect()
}

fn threshold(counts: &[f64]) -> Option<f64> {
    let size = counts.len() as f64;
    let mean = counts.iter().sum::<f64>() / size;
    let variance = counts
        .iter()
        .map(|count| (count - mean).powi(2))
        .sum::<f64>()
        / size;
    (counts.len() >= MIN_RUNS).then(|| mean + 2.0 * variance.sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spike_is_judged_by_earlier_runs_of_its_own_kind() {
        let run = |(day, minor, llm): (i64, usize, bool)| {
            let mut run = Run::default();
            (run.time, run.minor, run.layers.llm) = (day * DAY, minor, llm);
            run
        };
        let days = [
            (1, 2, false),
            (20, 4, false),
            (21, 2, false),
            (22, 4, false),
            (23, 30, true),
            (24, 6, false),
        ];
        let points = points(&days.map(run), 100 * DAY);
        assert_eq!(
            points.iter().map(|it| it.spike).collect::<Vec<_>>(),
            [false, false, false, false, true]
        );
        assert_eq!(
            (points[4].threshold, points[4].date.as_str()),
            (Some(5.0), "1970-01-25")
        );
    }
}
