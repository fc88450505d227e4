// Tells a person's name from the title of a topic or the label of a fact.
import { ALSO_WORDS, wordSet, wordsOf } from './words.ts';

/** Words that title a list of people, a topic, or a fact about someone. In the singular. */
const LABELS = wordSet(`
  a about access account action active additional address admin advisor agenda agent aka alias all also an and api
  approach archive area as ask assistant attendee availability avoid backend background backup best billing bio
  birthday blocker board book budget business cadence calendar call care category change channel chat check child
  children city class client close coauthor code collaborator colleague comm comment common community company concern
  contact context contractor contributor core country coworker critical current customer daily data date deadline deal
  decision default department design detail developer direct directory discord dislike doctor document domain draft
  due e education email emergency engineer engineering entry escalation event everyone executive expertise external
  fact family faq favorite favourite feedback file finance first focus follow followup for format former
  founder frequent friend from frontend full fun gap general gift github goal group guide guideline habit handle
  health help high history hobby home hour how http https id idea important inactive index industry info inner
  insight interest internal investor issue item job key kid known language last latest leadership legal legend level
  like link linkedin list local log low mail main manager marketing medical meeting member memory mentor message met
  method misc missing mobile more my name need neighbor neighbour network new next nickname no not note number of
  office old on open operator ops org other our overview owner partner past pattern peer pending people personal phase phone plan
  platform point policy potential prefer preferred primary priority private process product professional profile
  project pronoun prospect provider purpose qa query question quick quirk recent recruiter related reminder report
  research resource response review risk role routine rule sale schedule school secondary security service setup
  signal skill slack social source spouse staff stakeholder startup status step strategy student style summary supplier
  support system table task team tech technical telegram template thing thread tier time timeline timezone tip title
  to todo tone tool top topic travel trust twitter type unknown upcoming update url usage use useful user vendor vip
  voice way website weekly what whatsapp when where who why work workflow working writing your zone`);
const ORGANISATION = /\b(?:inc|corp|co|ltd|llc|gmbh|labs?|group|team|club|university|institute|bank|studio)\b/i;
/** Endings that English nouns have and names hardly do. */
const ABSTRACT = /.{3}(?:tions?|ments|ness|ships?|ities|ality|ences?|ings|ology)$/;
/** Han has no capitals to tell a name by, so a common Chinese or Japanese surname has to. */
const SURNAME =
  /^[王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何林高罗羅郑鄭梁谢謝宋唐许許韩韓邓鄧冯曹彭曾肖田董潘袁蔡蒋余杜叶葉程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏方白邹孟熊秦邱江尹薛雷侯龙史陶黎贺顾毛郝钱严戴莫孔汤小老阿佐鈴渡伊山中加吉松井木清森池橋藤]/u;
const PARTICLES = wordSet('van von de der den del della di da dos du la le bin ibn al el ter y');
const LONGEST_NAME = 8;
/** Each character counts as a word, and no name has this many. */
const LONG_HAN = /\p{sc=Han}{6}/u;

export function isName(text: string): boolean {
  const words = wordsOf(text).filter(({ folded }) => !/^\d+$/.test(folded));
  const [first, last] = [words[0]?.folded, words.at(-1)?.folded ?? ''];
  if (!first || words.length > LONGEST_NAME || LONG_HAN.test(text)) return false;
  if (words.every(({ folded }) => isLabel(folded))) return false;
  // An initial is no word, and a surname may be one, but rarely in the plural.
  const opensAsTopic = isLabel(first) && !ALSO_WORDS.has(first) && !/^\p{Lu}\./u.test(text.trim());
  const endsAsTopic = last.endsWith('s') && isLabel(last) && !ABSTRACT.test(last);
  const isSentence =
    wordsOf(text).length > 2 && words.some(({ written }) => /^\p{Ll}/u.test(written) && !PARTICLES.has(written));
  return !opensAsTopic && !endsAsTopic && !isSentence;
}

/** Two or more words, each written as a name. */
export function isFullName(text: string): boolean {
  const words = wordsOf(text).filter(({ written }) => !PARTICLES.has(written));
  return (
    words.length > 1 && isName(text) && !lacksSurname(text) && words.every(({ written }) => !/^\p{Ll}/u.test(written))
  );
}

export function lacksSurname(text: string): boolean {
  return /^\p{sc=Han}/u.test(text) && !SURNAME.test(text);
}

export function isOrganisation(text: string): boolean {
  return ORGANISATION.test(text);
}

function isLabel(word: string): boolean {
  const singulars = [word, word.replace(/s$/, ''), word.replace(/ies$/, 'y'), word.replace(/(?<=s|ch)es$/, '')];
  return (
    singulars.some((one) => LABELS.has(one) && (one === word || one.length > 2)) ||
    (word.length > 8 && ABSTRACT.test(word))
  );
}
