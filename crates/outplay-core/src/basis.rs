//! What an answer rests on.

use crate::keys::BASIS;
use outplay_base::Record;
use outplay_engines::period::Period;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Basis {
    #[default]
    Search,
    /// Names the result, to follow "a theorem: ".
    Theorem(&'static str),
    Period(Period),
    /// Says how far the law was checked, to follow "a conjecture, ".
    Conjecture(&'static str),
    Simulation,
}

impl Basis {
    pub fn key(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Theorem(_) => "theorem",
            Self::Period(_) => "period",
            Self::Conjecture(_) => "conjecture",
            Self::Simulation => "simulation",
        }
    }

    pub fn is_conjecture(self) -> bool {
        matches!(self, Self::Conjecture(_))
    }

    pub fn sentence(self) -> String {
        match self {
            Self::Search => "This rests on exhaustive search.".into(),
            Self::Theorem(name) => format!("This rests on a theorem: {name}."),
            Self::Period(Period { preperiod, period }) => format!(
                "This rests on a proved period: from heap {preperiod} on, values repeat every {period}."
            ),
            Self::Conjecture(extent) => {
                format!("This is NOT proved. It rests on a conjecture, {extent}.")
            }
            Self::Simulation => "This rests on a simulation.".into(),
        }
    }

    /// Ends an answer with this basis: its keys, and its sentences if it has any.
    pub fn conclude(self, record: Record, prose: Option<String>) -> Record {
        let prose = prose.map(|prose| format!("{prose}\n{}", self.sentence()));
        Record { prose, ..record }.with(BASIS.0, self.key())
    }

    /// The basis of an answer that needs both: the one that takes more on trust.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        let trust = |basis: Self| match basis {
            Self::Search => 0,
            Self::Theorem(_) => 1,
            Self::Period(_) => 2,
            Self::Conjecture(_) => 3,
            Self::Simulation => 4,
        };
        if trust(other) > trust(self) { other } else { self }
    }
}
