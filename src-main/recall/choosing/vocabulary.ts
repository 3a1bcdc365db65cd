import { stemmer } from 'stemmer';

// A young history cannot tell which words are common, so what holds for all talk about code is listed here.

const stems = (words: string) => new Set(words.split(/\s+/).map((word) => stemmer(word)));

/** Words that steer a conversation or frame a request, and never say what it is about. */
export const CHATTER = stems(`
  actually add ago agree ahead alright already always another anything anyway apply approach around ask away back bad
  best better bit briefly carry case change check choose chose come consider continue cool correct couple currently
  decide decision describe detail different discuss done earlier either else end enough etc even ever every everything
  exactly explain far figure find fine finish first fix follow forget forgot found get give go going gone good got great
  handle happen hello help here hey hi hmm idea implement instead keep kind know last later let like little ll long look
  lot made make matter maybe mean mention mind more most need never new next nice nope nothing now off often ok okay old
  once one only other out over own perfect pick please possible previous probably proceed put quick quite rather ready
  really reason recall remember remind rest resume right said same say see seem settle show simple since something
  sorry sound start still stop stuff suppose sure take talk tell thank thing think thought through today together told
  tomorrow try two under until up use usual via wait want way well went whatever within without wonder work worth write
  wrong yeah yep yes yesterday yet lgtm`);

/** Words that most sessions have. They support a match, and cannot make one. */
export const COMMONPLACE = stems(`
  access account action allow api app application argument array async attempt base before big block body branch break
  bug build button call class clean clear click client close code column command comment commit component config
  configuration connect connection console constant content context convert copy count create current data database date
  day debug default define delete dependency deploy dev diff directory display doc document documentation down edit empty
  enable entry environment error event example exist expect export fail failure fast feature field file filter flag
  folder form format function generate git group handler header helper hour id import include index info input install
  interface issue item job json key label large latest level library limit line link lint list load local log logic loop
  main manage match max merge message method minute missing mode model module month move name null number object open
  option order output package page parameter parse part pass patch path plan point pr print problem process production
  project property pull push query read readme refactor release remove rename replace repo repository request require
  response result return revert review row rule run save screen script search second select send server service set
  setting setup short size slow small sort source spec split state status step store string structure style suite
  summarize summary support switch system table target task team test text time tool top turn type typo undo unit update
  url user util value variable version view warning week`);
