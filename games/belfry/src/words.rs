//! What the game says, in English, French and Spanish. The story is in `front/story.rs`.

use rustrad::interrupt::Shared;

use crate::levels::LEVEL_COUNT;

#[derive(Clone, Copy)]
pub enum Language {
    English,
    French,
    Spanish,
}

pub static LANGUAGE: Shared<Language> = Shared::new(Language::English);

impl Language {
    pub fn from_number(number: u8) -> Language {
        match number {
            1 => Language::French,
            2 => Language::Spanish,
            _ => Language::English,
        }
    }
}

/// The same thing in each language.
pub struct Phrase {
    pub texts: [&'static str; 3],
}

impl Phrase {
    pub fn get(&self) -> &str {
        self.texts[LANGUAGE.get() as usize]
    }
}

/// Makes a `Phrase`. A character that the font lacks stops the build.
macro_rules! phrase {
    ($($text:literal),* $(,)?) => {
        $crate::words::Phrase { texts: [$(rustrad::gfx::text!(art::FONT, $text)),*] }
    };
}
pub(crate) use phrase;

pub static NEW_GAME: Phrase = phrase!("New game", "Nouvelle partie", "Nueva partida");
pub static CONTINUE: Phrase = phrase!("Continue", "Continuer", "Continuar");
pub static LANGUAGE_NAME: Phrase = phrase!("English", "Français", "Español");
pub static DEFINE_KEYS: Phrase = phrase!("Keys", "Touches", "Teclas");
pub static MUSIC_ON: Phrase = phrase!("Music: on", "Musique : oui", "Música: sí");
pub static MUSIC_OFF: Phrase = phrase!("Music: off", "Musique : non", "Música: no");
pub static PRESS_A_KEY: Phrase = phrase!("Press a key for", "Une touche pour", "Una tecla para");
pub static PRESS_FIRE: Phrase = phrase!("Press fire", "Appuie sur feu", "Pulsa fuego");
pub static GAME_OVER: Phrase = phrase!("The night goes on", "La nuit continue", "La noche sigue");
pub static THE_END: Phrase = phrase!("The end", "Fin", "Fin");
pub static SCORE: Phrase = phrase!("Score", "Score", "Puntos");
pub static BEST: Phrase = phrase!("Best", "Record", "Récord");
pub static NOT_SAVED: Phrase = phrase!("Not saved", "Sauvegarde impossible", "No se pudo guardar");
pub static NOT_LOADED: Phrase =
    phrase!("Cannot load", "Chargement impossible", "No se pudo cargar");

/// In the order of `Controls::buttons`.
pub static BUTTONS: [Phrase; 6] = [
    phrase!("Up", "Haut", "Arriba"),
    phrase!("Down", "Bas", "Abajo"),
    phrase!("Left", "Gauche", "Izquierda"),
    phrase!("Right", "Droite", "Derecha"),
    phrase!("Ring", "Sonner", "Tocar"),
    phrase!("Jump", "Sauter", "Saltar"),
];

pub static LEVEL_NAMES: [Phrase; LEVEL_COUNT as usize] = [
    phrase!(
        "Lantern Lane",
        "La rue des Lanternes",
        "La calle de los Faroles"
    ),
    phrase!("The Rooftops", "Les toits", "Los tejados"),
    phrase!("The Gargoyle", "La Gargouille", "La Gárgola"),
    phrase!("The Vaults", "Les caveaux", "Las criptas"),
    phrase!("The Cistern", "La citerne", "El aljibe"),
    phrase!("Old Croak", "Le Vieux Crapaud", "El Viejo Sapo"),
    phrase!("The Clockworks", "Les rouages", "Los engranajes"),
    phrase!("The Spire", "La flèche", "La aguja"),
    phrase!("The Hush", "Le Chut", "El Chitón"),
];

#[rustfmt::skip]
pub static HINTS: [Phrase; LEVEL_COUNT as usize] = [
    phrase!("Up jumps. Fire rings your bell.", "Haut : sauter. Feu : sonner.", "Arriba salta. Fuego toca."),
    phrase!("Hold the jump to go further.", "Maintiens pour sauter loin.", "Mantén para saltar más."),
    phrase!("Strike when it spits or reels.", "Frappe quand elle crache.", "Golpea cuando escupa."),
    phrase!("Old bones do not rest long.", "Les os se relèvent vite.", "Los huesos no descansan."),
    phrase!("Ghosts are shy of your face.", "Les fantômes sont timides.", "Los fantasmas son tímidos."),
    phrase!("Wait for its mouth to open.", "Attends qu'il ouvre la gueule.", "Espera a que abra la boca."),
    phrase!("A cracked wall fears a bell.", "Un mur fêlé craint la cloche.", "Un muro rajado cede al son."),
    phrase!("Do not look down.", "Ne regarde pas en bas.", "No mires abajo."),
    phrase!("What dives must land.", "Qui plonge doit se poser.", "Quien se lanza, aterriza."),
];
