/** Words that say how a question is put, and nothing of what it is about. */
export const FILLER = new Set(
  `a about after again all also am an and any are aren as at be because been before being both but by can could couldn d
  did didn do does doesn doing don during each for from had hadn has hasn have haven having he her here hers herself him
  himself his how i if in into is isn it its itself just ll m many may me might much must my myself no nor not of on or
  our ours please re s shall she should shouldn so some such t than that the their theirs them themselves then there
  these they this those to too us ve very was wasn we were weren what when where whether which while who whom whose why
  will with would wouldn you your yours`.split(/\s+/),
);

/** Forms that no stemmer joins. */
export const IRREGULAR_FORMS =
  `analysis analyses,become became,begin began begun,break broke broken,bring brought,build built,
  buy bought,catch caught,child children,choose chose chosen,come came,deal dealt,deploy deployment,draw drew drawn,
  drive drove driven,eat ate eaten,fail failure,fall fell fallen,feel felt,fight fought,find found,fly flew flown,
  forget forgot forgotten,freeze froze frozen,get got gotten,give gave given,go goes went gone,grow grew grown,
  hang hung,hear heard,hide hid hidden,hold held,index indices,keep kept,know knew known,lead led,learn learnt,
  lose lost,make made,matrix matrices,mean meant,meet met,overwrite overwrote overwritten,pay paid payment,
  person people,rebuild rebuilt,rewrite rewrote rewritten,ride rode ridden,run ran,say said,see saw seen,sell sold,
  send sent,show shown,sing sang sung,sit sat,sleep slept,speak spoke spoken,spend spent,stand stood,steal stole stolen,
  stick stuck,swim swam,take took taken,teach taught,tell told,think thought,throw threw thrown,try tried tries,
  understand understood,wake woke,wear wore worn,win won,write wrote written,decide decision,add added adding,
  alias aliases,embed embedded,queue queued queueing,status statuses`
    .split(',')
    .map((family) => family.trim().split(' '));

const ENDINGS =
  'ing ed es er ly al ion ation ication ization ator ment ent ant ence ance ency ity ility ability able ible ive ative ize ness ful ous ical'.split(
    ' ',
  );

/** What a word becomes if it stops inside an ending. The index has "run", which "runni" is no prefix of. */
export function completionsOf(typed: string): string[] {
  return ENDINGS.flatMap((ending) =>
    Array.from({ length: ending.length - 1 }, (_, index) => index + 1)
      .filter((length) => typed.length > length + 2 && typed.endsWith(ending.slice(0, length)))
      .map((length) => typed + ending.slice(length)),
  );
}
