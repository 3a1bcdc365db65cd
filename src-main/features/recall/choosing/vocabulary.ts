import { stemmer } from 'stemmer';

// A young history cannot tell which words are common, so what holds for all talk about code is listed here.

const stems = (words: string) => new Set(words.split(/\s+/).map((word) => stemmer(word)));

/** Words that steer a conversation or frame a request, and never say what it is about. */
export const CHATTER = stems(`
  above actually add ago agree ahead already alright always another anything anyway apply approach around ask away
  back bad below best better bit briefly carry case change check choose chose come consider continue cool correct
  couple currently decide decision describe detail different discuss done earlier either else end enough etc even ever
  every everything exactly explain far figure find fine finish first fix follow forget forgot found get give go going
  gone good got great handle happen hello help here hey hi hmm idea implement instead keep kind know last later let
  lgtm like little ll long look lot made make matter maybe mean mention mind more most need never new next nice nope
  nothing now off often ok okay old once one only other out over own perfect pick please possible previous probably
  proceed put quick quite rather ready really reason recall remember remind rest resume right said same say see seem
  settle show simple since something sorry sound start still stop stuff suppose sure take talk tell thank thing think
  thought through today together told tomorrow try two under until up use usual via wait want way well went whatever
  within without wonder work worth write wrong yeah yep yes yesterday yet`);

/** Words that most sessions have. They support a match, and cannot make one. */
export const COMMONPLACE = stems(`
  access account action allow api app application argument array assert async attempt await base bash before big block
  body boolean branch break browser bug build bundle button call callback character class clean clear cli click client
  close code column command comment commit compile component config configuration connect connection console constant
  content context convert copy count coverage crash create css current data database date day debug declare default
  define delete dependency deploy dev diff directory display doc document documentation down edit element empty enable
  entry environment error event example exception execute exist exit expect export expression fail failure fast
  feature field file filter flag folder form format function generate git group handler header helper hour html http
  id implementation import include index info input install integer interface issue item iterate java javascript job
  json key label large latest leak level library limit line link lint linux list load local log logic loop macos main
  manage match max memory merge message method minute missing mock mode model module month move name node npm null
  number object open option order output package page parameter parse part pass patch path performance plan plugin
  point pr print problem process production project promise property pull push python query react read readme refactor
  regex regular release remove rename render replace repo repository request require response result return revert
  review row rule run runtime rust save screen script search second select send server service set setting setup shell
  short size slow small sort source spec split sql stack state status stderr stdin stdout step store string structure
  style suite summarize summary support switch syntax system table target task team terminal test text throw time tool
  top trace turn type typescript typo undefined undo unit update url user util validate value variable verbose version
  view warning week windows wrap`);
