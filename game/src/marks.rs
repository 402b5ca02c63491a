//! What the game tells an emulator of its progress. The tests include this file.

/// The id of a debug mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// The title is on the screen, and stays still until fire is pressed.
    Title = 1,
    /// The ship starts to fly.
    Play,
    ShipLost,
    GemTaken,
    WardenAppears,
    LevelComplete,
    GameOver,
    NewBest,
    /// This pass drew all 14 objects.
    Crowded,
}
