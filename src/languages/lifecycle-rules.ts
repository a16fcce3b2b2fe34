// What the lifecycle rules need to know of a language: the `lifecycle` key of its `language.json`.

/** Regular expressions for what its programmers' spelling gives away. */
export interface Conventions {
  /** The keywords and names that show an unknown function to keep its callback. */
  keptArguments?: string;
  /** The functions whose results hold values of one render. */
  statefulCalls?: string;
  /** The variables that are the same in every render, as refs and setters are. */
  stableNames?: string;
  /** The functions that give a component what an ancestor of it owns. */
  contextCalls?: string;
  /** The names of variables that hold a context. */
  contextNames?: string;
  /** The calls that are given an application's root component, which lasts as long as its page. */
  rootCalls?: string;
  /** The names of constants. */
  constantNames?: string;
  /** The variables that hold a handler. */
  handlerNames?: string;
  /** The calls that cancel a scope's tasks. */
  cancellingCalls?: string;
  /** The calls that run the chain before them in the scope that they are given, for as long as that lasts. */
  collectingCalls?: string;
  /** The names of the scopes that last as long as the program. */
  lastingScopes?: string;
  /** The members that a component is lent, and that outlive it. */
  lentMembers?: string;
  /** The signatures of functions whose result is work that is still going on. */
  pendingResults?: string;
  /** The names of such functions. */
  pendingCalls?: string;
  /** The calls whose result goes on reading from their receiver or argument. */
  viewCalls?: string;
  /** The calls by which an object takes another as its part. */
  adoptingCalls?: string;
  /** The calls that give a part which an object already owns, as a table's cell is. */
  ownPartCalls?: string;
  /** The declarations of streams, whose operators keep their callbacks. */
  streamTypes?: string;
  /** The loops that go on until their task is cancelled. */
  endlessLoops?: string;
  /** The calls that make an object, which keeps the callbacks that it is given. */
  makingCalls?: string;
  /** The hooks whose whole result changes from render to render, by the text of the call. */
  changingCalls?: string;
  /** The parameters that hold all of a component's props. */
  propsNames?: string;
  /** The events by which a lasting connection answers each of many requests. */
  replyEvents?: string;
  /** The modules and globals that show a file to run in a process, which an unhandled rejection ends. */
  processModules?: string;
  /** The modules that show it to be part of a page, whatever else it imports. */
  pageModules?: string;
  /** The members that hold the size of a collection. */
  sizeMembers?: string;
  /** The methods by which a task follows the end of a context. */
  endSignals?: string;
  /** The unknown functions that run what they are given as a task. */
  startingCalls?: string;
  /** The calls that may run an event loop, or wait for one. */
  drivingCalls?: string;
  /** The calls that only change how their receiver is waited for. */
  adaptingCalls?: string;
  /** The calls that log, answer or build a value, and so neither wait for a callback nor run it. */
  slightCalls?: string;
  /** The calls that only take values out of a context. */
  contextReaders?: string;
  /** The calls that make a context which ends with no other. */
  detachingCalls?: string;
  /** The names of the resources that serve all the work in their block, as a scope or a lock does. */
  ambientResources?: string;
  /** The names of functions that set up, or are, work that goes on until it is stopped. */
  lastingWork?: string;
  /** The deferred calls that give something back. */
  releasingCalls?: string;
  /** The calls whose callback must give work that is still going on. */
  composingCalls?: string;
  /** The signatures of the methods that only a value type has. */
  valueSignatures?: string;
  /** The members that their object empties once it has run them. */
  clearedMembers?: string;
  /** The variables that hold a stream. */
  streamNames?: string;
  /** The members of a resource that are closed with it. */
  ownedMembers?: string;
  /** The expressions that make something by which a task can be waited for. */
  waitables?: string;
  /** The types that a user interface is made of. */
  screenTypes?: string;
  /** An argument that is the address of a variable, with that in the group `name`. */
  addressOf?: string;
  /** The text before the name of a parameter that is a constant reference. */
  constantReference?: string;
}

export interface LifecycleRules extends Conventions {
  /** The rules that run here beside those that hold everywhere. */
  rules?: string[];
  /** Whether a loop's own variables are the same ones in every round. */
  sharedLoopVariables?: boolean;
  /** The language version from which they no longer are. */
  freshLoopVariablesFrom?: string;
  /** Regular expressions that find the version in the file itself, or else in the module's manifest. */
  version?: { inFile: string; inManifest: string };
  /** Whether a variable that a loop's body assigns counts as the loop's own. */
  assignmentDeclares?: boolean;
  /** The top level of a file runs once for each instance of its component. */
  topLevelMounts?: boolean;
  /** For a rule, a regular expression for the comments that silence another linter's form of it. */
  waivers?: Record<string, string>;
  /** The function that returns only when the program ends. */
  entryFunction?: string;
}
