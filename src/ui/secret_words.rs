//! The words by which a name or a sentence says that something is a secret.

use std::ops::Range;

use super::phrases::{Phrases, Wording};
use super::text::{is_unspaced, words};

// Each list has English, Chinese, Spanish, German, Japanese, French, Portuguese, Russian, Italian
// and Korean, in that order.
static PASSWORDS: Phrases = Phrases::new([
    "*password|*passwd|pass word|passphrase|pass phrase|passcode|pwd|pswd|psw|pw",
    "密码|密碼|口令",
    "contraseña|contrasena|clave de acceso",
    "*passwort|*kennwort",
    "パスワード|暗証番号",
    "mot de passe|motdepasse|mdp",
    "senha|palavra passe",
    "пароль|пароля|паролем",
    "parola chiave|parola d ordine",
    "비밀번호|암호|패스워드",
]);
static OTHER_SECRETS: Phrases = Phrases::new([
    "pass|pin|*token|*secret|api key|*apikey|access key|secret key|secretkey|private key|privatekey|credential*|seed phrase|recovery phrase",
    "密钥|密鑰|令牌|私钥",
    "clave|secreto|nip",
    "geheimzahl|geheimnis|zugangscode|api schlüssel|apischlüssel",
    "トークン|秘密鍵|apiキー",
    "jeton|clé api|clé d api|code confidentiel",
    "segredo|chave de api|chave api",
    "пин|токен|секрет|ключ api",
    "segreto|chiave api",
    "토큰|비밀키|핀번호",
]);
/// Sites ask for these in fields that show their text.
static CODES: Phrases = Phrases::new([
    "otp|totp|hotp|2fa|mfa|one time code|one time password|one time passcode|onetimecode|verification code|authentication code|auth code|security code|sms code|backup code|recovery code|pin code|pincode|cvv|cvc",
    "验证码|驗證碼|动态密码|安全码",
    "código de verificación|código de seguridad|código de un solo uso",
    "bestätigungscode|sicherheitscode|verifizierungscode|einmalcode|einmalpasswort",
    "認証コード|確認コード|ワンタイム|セキュリティコード",
    "code de vérification|code de sécurité|code à usage unique",
    "código de verificação|código de segurança",
    "код подтверждения|одноразовый код|проверочный код|код безопасности",
    "codice di verifica|codice di sicurezza|codice monouso",
    "인증번호|인증코드|보안코드",
]);
/// What may stand beside "password" in the label of a field that holds one.
static QUALIFIERS: Phrases = Phrases::new([
    "your|the|a|enter|new|old|current|confirm|confirmation|repeat|retype|re|again|master|account|login|admin|user|wi fi|wifi|required|generated|temporary",
    "请输入|新|旧|原|确认|当前|登录",
    "tu|su|la|nueva|actual|confirmar|repetir",
    "ihr|dein|neues|altes|aktuelles|bestätigen|wiederholen",
    "新しい|現在の|確認|を入力",
    "votre|le|nouveau|ancien|actuel|confirmer|confirmez",
    "sua|nova|atual|confirme",
    "ваш|новый|старый|текущий|введите|повторите|подтверждение",
    "nuova|vecchia|attuale|conferma|ripeti",
    "새|현재|확인|입력",
]);
/// These may stand between "password" and the password.
const CONNECTORS: &str = "is|to|of|as|code|number|es|ist|lautet|auf|est|é|è|это|на";
const CONNECTING_MARKS: [char; 12] =
    [':', '=', '：', '是', '为', '為', 'は', 'を', '는', '은', '를', '을'];
/// After "password", these go on with the sentence.
const SENTENCE_WORDS: &str = "a|about|above|again|also|an|and|are|as|at|be|before|below|box|but|button|by|can|change|\
changed|checkbox|confirmation|dialog|does|email|empty|entry|error|expired|field|fields|for|form|from|generator|\
given|has|help|here|hint|i|icon|if|in|input|instead|into|is|it|left|length|link|list|login|mail|manager|menu|\
message|must|my|not|now|of|on|only|option|or|page|please|policy|prompt|protected|protection|provided|recovery|\
request|required|requirements|reset|rules|screen|section|setting|settings|should|shown|so|strength|supplied|tab|\
text|that|the|then|there|this|to|toggle|twice|update|using|value|via|exactly|manually|quickly|slowly|visibility|visible|was|when|which|will|\
with|wrong|you|y|o|en|de|del|para|con|luego|olvidada|und|oder|für|im|ein|an|dann|ändern|eingeben|vergessen|\
zurück|zurücksetzen|et|ou|du|dans|pour|puis|oublié|e|do|da|em|no|na|depois|и|или|в|для|от|затем|di|per|nel|poi";
const DETERMINERS: &str = "the|a|my|this|new|old|current|dem|das|la|le|el|il|o";
const LEADING_WORDS: &str = "with|using|use|enter|type|and|mit|und|con|y|avec|et|com|e|с|и";
const ACCOUNT_WORDS: &str = "as|user|username|login|als|benutzer|usuario|utilisateur|utente|логин";
const CHECKS: &str = "check|verify|confirm|ensure|sure|whether|if|that";
const ALSO_VERBS: &str = "pin|пин|pass";
const MIN_PIN_DIGITS: usize = 4;
const QUOTES: [(char, char); 8] = [
    ('"', '"'),
    ('\'', '\''),
    ('`', '`'),
    ('“', '”'),
    ('‘', '’'),
    ('„', '“'),
    ('«', '»'),
    ('「', '」'),
];
/// How many words after "password" one is looked for, as in "the password for ada is …".
const REACH: usize = 5;
/// The longest name for a password, in bytes.
const NAME_BYTES: usize = 32;
const DISTINCTIVE_CHARS: usize = 6;

/// Whether `text` could not be an ordinary word, number, date or path, and so wherever it turns up
/// is there as the secret.
pub fn is_distinctive(text: &str) -> bool {
    let is_ordinary = |c: char| c.is_ascii_alphanumeric() || " _.,'/:-".contains(c);
    let has_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
    let mixes_kinds = text.contains(char::is_alphabetic) && text.contains(char::is_numeric);
    text.chars().count() >= DISTINCTIVE_CHARS
        && (mixes_kinds
            || !text.chars().all(is_ordinary)
            || text.as_bytes().windows(2).any(has_hump))
}

/// Whether a field or value with this name holds a secret.
pub fn names_a_secret(name: &str) -> bool {
    let name = Wording::new(name.trim_end_matches(|c: char| c.is_ascii_digit()));
    [&PASSWORDS, &OTHER_SECRETS, &CODES].into_iter().any(|phrases| name.has(phrases))
}

/// Whether a secret with this name is a one-time code or the like.
pub fn names_a_code(name: &str) -> bool {
    Wording::new(name).has(&CODES)
}

/// "New password", but not "Password hint" or "Search passwords".
pub fn names_a_password(label: &str) -> bool {
    let label = Wording::new(label);
    label.has(&PASSWORDS) && label.bytes_besides(&[&PASSWORDS, &QUALIFIERS]) == 0
}

/// A secret that a sentence gives.
#[derive(Debug, PartialEq)]
pub struct Mention<'a> {
    /// The word that introduces it, such as "password".
    pub name: &'a str,
    pub secret: &'a str,
}

/// What follows "password" or "PIN" in a sentence.
pub fn secrets_in(sentence: &str) -> Vec<Mention<'_>> {
    let (mut mentions, mut end) = (Vec::new(), 0);
    for name in names_in(sentence) {
        if name.start < end {
            continue;
        }
        let (before, after) = (&sentence[..name.start], &sentence[name.end..]);
        let name = &sentence[name];
        let Some(secret) = secret_after(before, after).or_else(|| secret_before(before)) else {
            continue;
        };
        // "Pin" and "pass" are also verbs.
        let is_number =
            |word: &str| word.len() >= MIN_PIN_DIGITS && word.contains(char::is_numeric);
        if is_among(ALSO_VERBS, name) && !word_at(secret.trim()).is_some_and(is_number) {
            continue;
        }
        end = end.max(offset(secret, sentence) + secret.len());
        mentions.push(Mention { name, secret });
    }
    mentions
}

/// The secret that follows a name, given the text on either side of that name.
fn secret_after<'a>(before: &str, after: &'a str) -> Option<&'a str> {
    // In a quoted phrase, the closing quote is no part of what follows the name.
    let quote = QUOTES.iter().find(|(open, _)| before.ends_with(*open));
    let after = quote.and_then(|(_, close)| after.split(*close).next()).unwrap_or(after);
    let (secret, is_guess) = secret_at(after)?;
    let is_word = secret.chars().all(char::is_alphabetic) && !is_distinctive(secret);
    let is_checked = words(before).iter().rev().take(3).any(|word| is_among(CHECKS, word));
    let rest = &after[offset(secret, after) + secret.len()..];
    let is_verb = rest.strip_prefix(' ').and_then(word_at).is_some_and(|next| next == "the");
    let is_doubtful = is_guess && (quote.is_some() || !leads_to_password(before));
    (!is_doubtful && !(is_word && (is_checked || is_verb))).then_some(secret)
}

/// The secret in "hunter2 as the password".
fn secret_before(before: &str) -> Option<&str> {
    let mut words = before.split_whitespace().rev().skip_while(|word| is_among(DETERMINERS, word));
    let word =
        words.next().filter(|word| is_among("as|als|como|comme|come", word)).and(words.next())?;
    quoted_at(word).or(Some(word).filter(|word| is_distinctive(word)))
}

/// Whether an ordinary word after "password" is one, as it is after "with the" but not after
/// "read about".
fn leads_to_password(before: &str) -> bool {
    let words = words(before);
    let last = words.iter().rfind(|word| !is_among(DETERMINERS, word));
    before.trim_end().ends_with([',', ';', '(', '/'])
        || last.is_none_or(|word| is_among(LEADING_WORDS, word))
        || words.iter().rev().take(3).any(|word| is_among(ACCOUNT_WORDS, word))
}

fn is_among(list: &str, word: &str) -> bool {
    list.split('|').any(|known| known == word.to_lowercase())
}

fn offset(part: &str, whole: &str) -> usize {
    part.as_ptr() as usize - whole.as_ptr() as usize
}

fn is_joined(c: char) -> bool {
    is_unspaced(c) || ('가'..='힣').contains(&c)
}

/// Where each word for a password or a PIN stands.
fn names_in(sentence: &str) -> Vec<Range<usize>> {
    let is_name =
        |part: &str| Wording::new(part).is_made_of(&PASSWORDS) || is_among(ALSO_VERBS, part);
    let has_name = Wording::new(sentence).has(&PASSWORDS)
        || words(sentence).iter().any(|word| word.contains("pin") || is_among(ALSO_VERBS, word));
    if !has_name {
        return Vec::new();
    }
    // The pieces are words, and single characters where a script joins its words.
    let is_letter = |c: char| c.is_alphanumeric() && !is_joined(c);
    let mut pieces: Vec<Range<usize>> = Vec::new();
    for (at, c) in sentence.char_indices().filter(|(_, c)| c.is_alphanumeric()) {
        match pieces.last_mut() {
            Some(last) if last.end == at && is_letter(c) && sentence[..at].ends_with(is_letter) => {
                last.end += c.len_utf8();
            }
            _ => pieces.push(at..at + c.len_utf8()),
        }
    }
    let name_from = |first: usize| {
        let spans = pieces[first..].iter().map(|last| pieces[first].start..last.end);
        spans.take_while(|span| span.len() <= NAME_BYTES).find(|span| {
            !sentence[span.clone()].contains(char::is_numeric) && is_name(&sentence[span.clone()])
        })
    };
    (0..pieces.len()).filter_map(name_from).collect()
}

/// The secret that `rest`, which follows a name, begins with, and whether that is a guess.
fn secret_at(mut rest: &str) -> Option<(&str, bool)> {
    let (mut follows_directly, mut is_stated) = (true, false);
    for _ in 0..REACH {
        // Punctuation straight after a word ends the clause, and a quote ends a label.
        if !rest.starts_with(|c: char| {
            c.is_whitespace() || c.is_alphanumeric() || ":=：「“".contains(c)
        }) {
            return None;
        }
        let marked = rest.trim_start();
        rest = marked.strip_prefix(CONNECTING_MARKS).unwrap_or(marked).trim_start();
        let is_introduced = rest.len() < marked.len();
        if let Some(quoted) = quoted_at(rest).filter(|_| follows_directly || is_introduced) {
            return Some((quoted, false));
        }
        let word = word_at(rest)?;
        let is_plain = word.chars().all(|c| c.is_alphabetic() || c == '-') && !is_distinctive(word);
        let goes_on = is_among(CONNECTORS, word) || is_among(SENTENCE_WORDS, word);
        if word.starts_with(is_joined) && !is_introduced {
            return None;
        } else if goes_on || word == "-" {
            if is_among("and|then|or|und|et|y|e|и", word) {
                return None;
            }
            // "The password to log in" gives none, and "the password is sunshine" does.
            let connects = is_among(CONNECTORS, word) || word == "-";
            let next = word_at(rest[word.len()..].trim_start());
            let is_purpose = is_among("to|as|of", word)
                && next.is_some_and(|next| next.chars().all(|c| c.is_ascii_lowercase()));
            follows_directly = connects && !is_purpose;
            is_stated = is_among("is|es|ist|lautet|est|é|è|это", word);
        } else if follows_directly || is_introduced {
            let phrase = if is_plain { plain_words_at(rest) } else { word };
            return Some((phrase, is_plain && !is_introduced && !is_stated));
        }
        rest = &rest[word.len()..];
    }
    None
}

fn quoted_at(text: &str) -> Option<&str> {
    let (open, close) = QUOTES.into_iter().find(|(open, _)| text.starts_with(*open))?;
    let inside = &text[open.len_utf8()..];
    let closes = |at: &usize| {
        !inside[at + close.len_utf8()..].starts_with(|c: char| c.is_alphanumeric() && !is_joined(c))
    };
    let end = inside.match_indices(close).map(|(at, _)| at).find(closes)?;
    Some(&inside[..end]).filter(|quoted| !quoted.trim().is_empty())
}

/// The text up to the next space, or to where Chinese, Japanese or Korean resumes, without the
/// punctuation of the sentence.
fn word_at(text: &str) -> Option<&str> {
    let begins_joined = text.starts_with(is_joined);
    let ends =
        |c: char| c.is_whitespace() || "，。、；".contains(c) || (is_joined(c) && !begins_joined);
    let word = text.split(ends).next()?.trim_end_matches(['.', ',', ';', ':']);
    let word = if word.contains('(') { word } else { word.trim_end_matches(')') };
    Some(word).filter(|word| !word.is_empty())
}

/// A passphrase goes on until the sentence does.
fn plain_words_at(text: &str) -> &str {
    let mut end = 0;
    for piece in text.split(' ') {
        let goes_on = |word: &&str| SENTENCE_WORDS.split('|').any(|known| known == *word);
        let Some(word) = word_at(piece).filter(|word| end == 0 || !goes_on(word)) else { break };
        end = offset(word, text) + word.len();
        if word.len() < piece.len() {
            break;
        }
    }
    &text[..end]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_say_what_is_a_secret() {
        let secrets = "pw|psw|PWD2|newPassword|user_passwd|Passwort|Zugangskennwort|contraseña|Mot de passe|\
            密码|新しいパスワード|Senha|Пароль|비밀번호|accesstoken|client_secret|API key|PIN/password|totp|验证码";
        for name in secrets.split('|') {
            assert!(names_a_secret(name), "{name}");
        }
        for name in "user|key|keyword|passenger|passport|spinner|code|DISPLAY|XAUTHORITY".split('|')
        {
            assert!(!names_a_secret(name), "{name}");
        }
        assert_eq!(["otp", "SMS code", "pin"].map(names_a_code), [true, true, false]);
        let labels =
            ["Confirm new password *", "Neues Passwort", "Password hint", "Forgot password?"];
        assert_eq!(labels.map(names_a_password), [true, true, false, false]);
    }

    #[test]
    fn a_sentence_gives_the_secret_that_follows_its_name() {
        let table = [
            ("Log in as ada with password hunter2", "hunter2"),
            ("Log in with the password hunter2! and open Settings.", "hunter2!"),
            ("user: ada, password: s3cr.et, then go on", "s3cr.et"),
            ("Sign in (password=a&b)", "a&b"),
            ("The password is 'it's a secret', so log in", "it's a secret"),
            ("Use password correct horse battery and log in", "correct horse battery"),
            ("The password for ada is Tr0ub4dor.", "Tr0ub4dor"),
            ("Change the password to N3w-one", "N3w-one"),
            ("Old password one1, new password two2", "one1|two2"),
            ("Enter PIN 4821", "4821"),
            ("Enter the pin code 4821 to unlock", "4821"),
            ("Mit dem Passwort Geheim1 anmelden", "Geheim1"),
            ("Connecte-toi avec le mot de passe « là 1 »", " là 1 "),
            ("Inicia sesión con la contraseña ñandú7", "ñandú7"),
            ("Войти с паролем qwerty12", "qwerty12"),
            ("用密码abc123登录", "abc123"),
            ("密码是 芝麻开门，然后登录", "芝麻开门"),
            ("パスワードはabc123です", "abc123"),
            ("비밀번호는 abc123입니다", "abc123"),
            ("Log in as ada password sunshine", "sunshine"),
            ("My password is sunshine", "sunshine"),
            ("Log in with hunter2 as the password", "hunter2"),
            ("Log in as ada / pass hunter2", "hunter2"),
            ("Check that the password is hunter2", "hunter2"),
            ("Search for \"password generator\"", ""),
            ("Check that “password incorrect” appears", ""),
            ("Check the password is hidden", ""),
            ("Change password: open the page", ""),
            ("Use the same word as the password", ""),
            ("Pass the test", ""),
            ("Search for password managers", ""),
            ("Open the password security page", ""),
            ("Pin issue 4200, and pin 3 others", ""),
            ("Reset my password", ""),
            ("Type the password, then click Next", ""),
            ("Click the password field and open tab 2", ""),
            ("Click 'Forgot password' on the left", ""),
            ("Use the password to log in", ""),
            ("Open the password reset email from 2027", ""),
            ("Pin the first message", ""),
            ("Pin Alice to the sidebar", ""),
            ("修改密码并退出", ""),
        ];
        for (sentence, expected) in table {
            let found: Vec<_> = secrets_in(sentence).iter().map(|found| found.secret).collect();
            assert_eq!(found.join("|"), expected, "{sentence}");
        }
    }
}
