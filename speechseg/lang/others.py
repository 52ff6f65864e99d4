"""Languages that differ from the defaults in a few facts."""

from __future__ import annotations

from speechseg.lang.language import Language

OTHERS = (
    Language("ar", "Arabic", comma="،", question_mark="؟"),
    Language("bn", "Bengali", full_stop="।"),
    Language("de", "German", sound_words=("beifall", "gelächter", "heiterkeit", "lachen", "musik")),
    Language("el", "Greek", final_marks=";\u037e", question_mark=";"),
    Language("es", "Spanish", question_opener="¿", sound_words=("aplausos", r"\brisas\b", "música")),
    Language("fa", "Persian", comma="،", question_mark="؟"),
    Language("fr", "French", sound_words=(r"\brires\b", "musique")),
    Language("hi", "Hindi", full_stop="।"),
    Language("ja", "Japanese", comma="、", full_stop="。", question_mark="？"),
    Language("nl", "Dutch", sound_words=("gelach", "muziek")),
    Language("pt", "Portuguese", sound_words=(r"\brisos\b",)),
    Language("ru", "Russian", sound_words=("аплодисменты", r"\bсмех\b", "музыка")),
    Language("ur", "Urdu", comma="،", full_stop="۔", question_mark="؟"),
    Language("zh", "Chinese", comma="，", full_stop="。", question_mark="？"),
)
