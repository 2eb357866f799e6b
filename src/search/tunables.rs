//! The numbers that shape the search: constants normally, UCI options with the `tune` feature.
//!
//! Margins are in evaluation units, and reductions in 1,024ths of a ply.

#[cfg(feature = "tune")]
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

#[cfg(feature = "tune")]
pub struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub min: i32,
    pub max: i32,
    pub step: i32,
    value: AtomicI32,
}

#[cfg(feature = "tune")]
impl Tunable {
    pub fn set(&self, value: i32) {
        self.value.store(value, Relaxed);
    }
}

#[cfg(feature = "tune")]
pub fn find(name: &str) -> Option<&'static Tunable> {
    ALL.iter().find(|tunable| tunable.name.eq_ignore_ascii_case(name))
}

/// OpenBench's SPSA input, a line for each tunable. It refuses a last newline.
#[cfg(feature = "tune")]
pub fn spsa_input() -> String {
    let line = |Tunable { name, default, min, max, step, .. }: &Tunable| {
        format!("{name}, int, {default}, {min}, {max}, {step}, 0.002")
    };
    ALL.iter().map(line).collect::<Vec<_>>().join("\n")
}

macro_rules! tunables {
    ($($name:ident = $default:literal, $min:literal..=$max:literal, $step:literal;)*) => {
        #[cfg(feature = "tune")]
        #[allow(non_camel_case_types)]
        enum Index { $($name),* }

        #[cfg(feature = "tune")]
        pub static ALL: [Tunable; [$($default),*].len()] = [$(Tunable {
            name: stringify!($name),
            default: $default,
            min: $min,
            max: $max,
            step: $step,
            value: AtomicI32::new($default),
        }),*];

        $(
            #[inline(always)]
            pub(super) fn $name() -> i32 {
                #[cfg(feature = "tune")]
                return ALL[Index::$name as usize].value.load(Relaxed);
                #[cfg(not(feature = "tune"))]
                $default
            }
        )*
    };
}

tunables! {
    aspiration_window = 16, 5..=50, 3;
    reverse_futility_margin = 75, 30..=180, 8;
    reverse_futility_improving = 70, 0..=180, 10;
    razoring_margin = 300, 120..=600, 25;
    null_move_margin = 140, 0..=400, 25;
    null_move_divisor = 200, 80..=400, 20;
    probcut_margin = 220, 100..=400, 20;
    futility_base = 150, 30..=350, 18;
    futility_margin = 105, 40..=220, 10;
    noisy_futility_margin = 110, 40..=220, 10;
    late_move_share = 680, 400..=1100, 40;
    late_move_history = 120, 0..=400, 25;
    history_pruning_margin = 3200, 1000..=8000, 350;
    quiet_exchange_margin = 24, 8..=70, 3;
    noisy_exchange_margin = 95, 40..=180, 8;
    quiescence_futility_margin = 180, 40..=400, 20;
    quiescence_exchange_margin = 60, 0..=150, 12;
    singular_margin = 16, 6..=40, 2;
    double_extension_margin = 16, 2..=60, 4;
    triple_extension_margin = 100, 30..=250, 14;
    pv_extension_margin = 220, 60..=400, 20;
    shallow_extension_margin = 30, 0..=120, 8;
    reduction_base = 820, 200..=1600, 80;
    reduction_slope = 430, 250..=700, 25;
    reduction_noisy = 1100, 0..=2400, 140;
    reduction_pv = 350, 0..=1000, 60;
    reduction_alpha_raise = 500, 0..=1500, 90;
    reduction_former_pv = 500, 0..=1600, 100;
    reduction_good_entry = 600, 0..=1500, 90;
    reduction_deep_entry = 700, 0..=1500, 90;
    reduction_bad_entry = 350, 0..=1200, 80;
    reduction_uncertainty = 60, 0..=160, 9;
    reduction_cut_node = 1700, 400..=3000, 150;
    reduction_not_improving = 700, 0..=1800, 120;
    reduction_check = 900, 0..=2000, 140;
    reduction_noisy_hash_move = 800, 0..=2000, 140;
    reduction_refuted_siblings = 800, 0..=2000, 140;
    reduction_history = 120, 40..=260, 12;
    deeper_research_margin = 45, 10..=120, 7;
    hindsight_margin = 140, 40..=300, 18;
    history_bonus = 200, 80..=450, 20;
    history_bonus_cap = 1800, 800..=3200, 140;
    history_penalty = 240, 80..=600, 25;
    history_penalty_cap = 1500, 600..=3200, 140;
    history_penalty_fade = 58, 40..=64, 2;
    evaluation_history = 6, 0..=16, 1;
    pawn_correction = 52, 10..=110, 6;
    non_pawn_correction = 44, 10..=110, 6;
    piece_correction = 24, 0..=90, 6;
    last_move_correction = 40, 0..=110, 6;
    time_first_share = 32, 10..=70, 3;
    time_last_share = 66, 30..=100, 4;
    time_node_share_base = 220, 170..=300, 8;
    time_node_share_slope = 160, 90..=165, 6;
}
