//! Who sees it: at each rating, the share of players who avoid a mistake.

use crate::human::Rating;

pub const AUDIENCE_RATINGS: [i32; 5] = [800, 1200, 1600, 2000, 2400];

#[derive(Clone, Debug)]
pub struct Audience {
    /// The share whose move is no mistake, or loses less than half as much: at each of the ratings
    /// above, and at the player's own.
    pub by_rating: [f32; AUDIENCE_RATINGS.len()],
    pub own: f32,
    pub rating: Rating,
}

impl Audience {
    /// Straight lines run between the ratings that were looked at.
    pub fn at(&self, rating: Rating) -> f32 {
        let [first, second, ..] = AUDIENCE_RATINGS;
        let last = self.by_rating.len() - 1;
        let place =
            ((rating.get() - first) as f32 / (second - first) as f32).clamp(0.0, last as f32);
        let below = (place as usize).min(last - 1);
        let between = self.by_rating[below]
            + (place - below as f32) * (self.by_rating[below + 1] - self.by_rating[below]);
        if rating == self.rating { self.own } else { between }
    }

    pub fn words(&self) -> String {
        let who = format!("{} players rated {}", in_twenty(self.own), round(self.rating));
        let mut stronger = AUDIENCE_RATINGS.into_iter().zip(self.by_rating);
        match stronger.find(|&(elo, share)| elo > self.rating.get() && share >= 0.5) {
            _ if self.own >= 0.5 => format!("{who} do better here."),
            Some((elo, _)) => format!("Only {who} do better here. At {elo}, most do."),
            None if self.own >= 0.25 => format!("Only {who} do better here."),
            None => "Even masters mostly go wrong here, so do not worry about it.".to_owned(),
        }
    }
}

/// Such as "17 of 20". No share is known well enough to be called none or all.
pub fn in_twenty(share: f32) -> String {
    format!("{} of 20", (20.0 * share).round().clamp(1.0, 19.0))
}

pub fn round(rating: Rating) -> i32 {
    (rating.get() + 25) / 50 * 50
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_depend_on_who_sees_it() {
        let words = |by_rating: [f32; 5]| {
            Audience { by_rating, own: by_rating[1], rating: Rating::new(1190) }.words()
        };
        assert_eq!(words([0.9, 1.0, 1.0, 1.0, 1.0]), "19 of 20 players rated 1200 do better here.");
        assert!(
            words([0.1, 0.2, 0.4, 0.6, 0.9])
                .ends_with("4 of 20 players rated 1200 do better here. At 2000, most do.")
        );
        assert!(words([0.1; 5]).starts_with("Even masters"));
    }
}
