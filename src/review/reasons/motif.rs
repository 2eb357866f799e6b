//! The kinds of error, by which a player's games are summed up.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Motif {
    HangingPiece,
    ThreatIgnored,
    Fork,
    Pin,
    Skewer,
    DiscoveredAttack,
    RemovedDefender,
    TrappedPiece,
    BackRank,
    Promotion,
    Mate,
    Draw,
    /// Material changes hands in a line that shows none of the tactics above.
    Material,
    KingSafety,
    PawnStructure,
    PieceActivity,
    Trade,
}

impl Motif {
    /// A heading, and what a player can do about it.
    pub fn lesson(self) -> (&'static str, &'static str) {
        match self {
            Self::HangingPiece => (
                "Hanging pieces",
                "Before each move, look at what you can take, and at what can be taken after it.",
            ),
            Self::ThreatIgnored => {
                ("Threats ignored", "After each of your opponent's moves, ask what it threatens.")
            }
            Self::Fork => {
                ("Forks", "Look for squares from which one piece attacks two, checks first.")
            }
            Self::Pin => {
                ("Pins", "Watch pieces in front of a king or queen: they neither flee nor defend.")
            }
            Self::Skewer => {
                ("Skewers", "Watch for a king or queen on one line with another piece.")
            }
            Self::DiscoveredAttack => (
                "Discovered attacks",
                "Look along the lines of bishops, rooks and queens, through the piece in front.",
            ),
            Self::RemovedDefender => (
                "Removed defenders",
                "Where a piece has one defender, ask whether that can be taken or drawn away.",
            ),
            Self::TrappedPiece => {
                ("Trapped pieces", "Count a piece's safe squares before it goes far.")
            }
            Self::BackRank => {
                ("The back rank", "Give the king a square before the rooks leave home.")
            }
            Self::Promotion => {
                ("Promotion", "Count the moves that each passed pawn needs to queen.")
            }
            Self::Mate => {
                ("Mating attacks", "Look at every check, for both sides, and practise mates.")
            }
            Self::Draw => ("Draws allowed", "When ahead, look for stalemate and repetition first."),
            Self::Material => (
                "Counting exchanges",
                "Follow captures and checks to their end, and count what is left.",
            ),
            Self::KingSafety => {
                ("King safety", "Castle early, and keep the pawns in front of the king.")
            }
            Self::PawnStructure => (
                "Pawn structure",
                "Before a pawn move or a trade, picture the pawns that will be left.",
            ),
            Self::PieceActivity => (
                "Piece activity",
                "Ask where each piece can go after your move, and whether it can stay there.",
            ),
            Self::Trade => {
                ("Which pieces to trade", "Judge the position after a trade before you offer it.")
            }
        }
    }
}
