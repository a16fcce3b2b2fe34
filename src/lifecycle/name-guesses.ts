// What programmers' names give away. Each guess is a last resort, for code that neither resolves nor has a model.
import type { Dialect } from "../languages/lifecycle-rules.js";

const END_WORDS = /\b(dispos|destroy|shut|stale|abort|cancel|torn|expired|invalidat|unmount)/;
const LIVE_WORDS = /\b(alive|mounted)\b/;
const TOKEN_WORDS = /\b(generation|epoch)/;

/** These are tested on a name's words in lower case, in every language. */
export const WORD_GUESSES = {
  /** A flag that is true once its owner has ended. */
  endFlags: END_WORDS,
  /** One that is true until then. */
  liveFlags: LIVE_WORDS,
  /** A value that is another one by then. */
  tokens: TOKEN_WORDS,
  /** A variable that tells which session this is. */
  identities: /\b(session|runtime|generation|epoch)\b/,
};

export const NAME_GUESSES = {
  // Callbacks

  /** The keywords and functions that keep a callback for later. */
  keepers: {
    cpp: /^([sS]et_?\w*([cC]allback|[hH]andler|[lL]istener)|([aA]dd|[rR]egister|[pP]ush|[qQ]ueue|[sS]ubmit|[dD]etach)_?\w*([cC]allback|[hH]andler|[lL]istener|[tT]ask|[jJ]ob)|[oO]n[A-Z_]\w+|[sS]ubscribe|[eE]nqueue|[pP]ost|[pP]ostTask|[sS]chedule\w*|[sS]ubmit|async_\w+|\w+(Async|_async|Later|_later)|(run|post|exec\w*|invoke|call|queue)_?([iI]n|[oO]n|[tT]o)\w*([tT]hread|[lL]oop)|create_(subscription|\w*timer|service)|[sS]ubscribe\w+|[rR]egister\w*|[dD]ispatch|[dD]efer|[sS]pawn|[cC]onnect|then\w*|.*([pP]ool|[eE]xecutor|[qQ]ueue|[sS]cheduler|[dD]ispatcher|[wW]orker)_?\.([pP]ush|[aA]dd\w*|[cC]ommit|[eE]xecute|[rR]un))$/,
    go: /^([aA]dd|[rR]egister|[sS]ubscribe|[hH]andle|[oO]n[A-Z]|[sS]chedule|[eE]nqueue|[gG]o$|[sS]afeGo|[sS]pawn|[aA]sync|Post$|Get$|Put$|Delete$|GET$|POST$|Set\w*(Handler|Callback|Func)$|Cleanup$|New[A-Z]|[sS]tart|\w+(Async|Background|Goroutine)$|It$|Specify$|(Just)?(Before|After)Each$)/,
    python:
      /^(on|on_\w+|\w*(callback|handler|listener|hook)|cb|command|target|action|setattr|do|finalize|\w+_async|listen|route|trace\w*|call_(soon|later|at|after|when|in|from|on)\w*|watch|observe|delay\w*|(register|subscribe|schedule|bind|after|add_|add[A-Z]|set_)\w*|[A-Z][a-z]\w*)$/,
    swift:
      /^([A-Z]\w+(\.\w+)?|init|bind\w*|observe\w*|subscribe\w*|listen\w*|watch\w*|drive|on|on[A-Z]\w+|register(?!Undo)\w*|start\w*Updates|add\w*(Refresh|Scrolling|Gesture\w*|Target)|(add|set|install)\w*(Handler|Callback|Listener|Observer|Block|Action|Tap|Closure))$/,
  },
  /** The events that end a drag, or the constants that name them. */
  gestureEnds: { javascript: /(mouse|pointer|touch|drag)_?(up|end|cancel)$/i },
  /** The functions that run what they are given as a task. */
  starters: {
    go: /^([gG]o|[eE]xecutor|submit|[eE]nqueue\w*|\w*(SafeGo|GoSafe|safeGo|[aA]sync|InBackground))$/,
    python: /task|spawn|background|fire_and_forget/,
  },
  /** The calls that log, answer or build a value, and so neither wait for a callback nor run it. */
  trivialCalls: {
    cpp: /(?:^|\.)(?:[A-Z][A-Z_]+|\w*[lL]og\w*|f?printf|info|debug|warn|error|trace|c_str|size|to_string|move|make_\w+|notify_\w+|show|(?:set|add)[A-Z_]\w*)$/,
    go: /\b(?:[skz]?[lL]og(?:rus|ging|f|[A-Z]\w*)?|\w*[lL]ogger\w*|[FS]?[pP]rint\w*|(?:Debug|Info|Warn|Warning|Trace)(?:f|w|ln|Context|Ctx)?|\w*Error(?:f|w|ln|Context|Ctx)?|WriteHeader|\w*(?:JSON|[rR]espond|Encode)\w*)\b/,
    javascript: /(^|\.)(console|log|logger)\./,
  },
  /** The declarations of what a task can be waited for by. */
  waitables: {
    go: /\bchan\b|WaitGroup|errgroup\.|Pipe\(|^[nN]ew\w*(Collector|Iterator|Stream|Watcher)\(/,
    python: /\b(Event|Future|\w*Queue|create_future|Thread)\(/,
  },
  /** The signatures of functions whose result is work that is still going on. */
  pendingResults: {
    cpp: /^[^(]*\b(\w*[fF]uture|[tT]ask|awaitable|function|thread)\b/,
    csharp: /^[^(]*\b(Value)?Task\b/,
    java: /^[^(]*\b(\w*Future|CompletionStage|Stream|Mono|Flux)</,
    javascript: /\)\s*:\s*Promise</,
  },
  /** The names of such functions. */
  pendingCalls: { csharp: /Async$|^When(All|Any)$/, javascript: /[a-z]Async$/ },
  /** The functions whose promise only waits for a time, a lock or other work. */
  pauses: {
    javascript: /^(sleep|delay|wait|\$?nextTick|lock|acquire|allSettled|show(\w+Message|QuickPick|InputBox))$/,
  },
  /** The parameters that hold a callback. */
  callbacks: { javascript: /^(resolve|reject|cb|callback|done|next)$/ },
  /** The calls that end a process. */
  killers: { javascript: /^(kill|exit)$/ },
  /** The files that only show how something is used. */
  demos: { javascript: /\.stories\.|(^|\/)(stories|examples?)\// },
  /** Those of commands, which a failure is meant to end. */
  scripts: { javascript: /(^|\/)(bin|scripts)\// },
  /** The calls that fail in everyday use. */
  rejecters: { javascript: /(video|audio|media)\w*(\.current|\.value)?\.play$/i },
  /** The plain functions that throw on bad input or a missing file. */
  throwers: {
    javascript: /^JSON\.parse$|(?<!exists)(?<=\b(read|write|append|mk|rm|unlink|rename|stat|exec|copy)\w*)Sync$/,
  },

  // Components and listeners

  hooks: { javascript: /^use[A-Z]/ },
  /** The hooks whose whole result changes from render to render. */
  changingHooks: { javascript: /^use(\w*Value|Is[A-Z]\w*|Has[A-Z]\w*|MediaQuery|Params|Location|Pathname|Previous)$/ },
  /** Those whose result does so where they are given a selector. */
  selectorHooks: { javascript: /^use\w*(Selector|Store)$/ },
  /** The variables that are the same in every render, as refs and setters are. */
  stableNames: { javascript: /^((set|initial|default)[A-Z]|dispatch$|refs?$)|Refs?$/ },
  /** The parameters that hold all of a component's props. */
  props: { javascript: /^(props|rest|options|opts)$/ },
  handlers: { javascript: /^(on|handle)[A-Z]/ },
  /** The calls by which a component acts on what is around it. */
  outwardCalls: {
    javascript:
      /(^|\.)((on|handle)[A-Z]\w*|call[bB]ack|cb|navigate|\$?emit|dispatch|\$?(router|history|navigation)\.\w+)$/,
  },
  /** Those by which an object starts its work anew. */
  restarters: { javascript: /(^|[._#])(re)?(connect|start|try|poll|schedule|init|open|subscribe)(?![a-z])\w*$/ },
  /** The events that come at once or hardly ever. */
  failureEvents: { javascript: /^error$/ },
  /** The events by which an object learns that it is over. */
  endEvents: { javascript: /^(close|end|exit|dispose|destroy|disconnect|abort|stop|shutdown)(e?d|ped)?$/ },
  constants: { javascript: /(^|\.)[A-Z][A-Z_0-9]+$/ },
  /** The members that a component is lent, and that outlive it. */
  lentMembers: {
    javascript: /^(props|context|\$(root|parent|store|router|events?|socket|nuxt)|events|[\w$]*([bB]us|[hH]ub))$/,
  },
  /** Those that hold its own elements, and those that lead from an element to its page. */
  viewMembers: { javascript: /^(\$el|\$?refs|shadowRoot)$/ },
  pageMembers: { javascript: /^(ownerDocument|defaultView)$/ },
  /** The calls that put operators on a stream, and the operators that end one. */
  pipes: { javascript: /^pipe$/ },
  limiters: { javascript: /^(take|first|until)/ },
  /** The calls that are given an application's root component, which lasts as long as its page. */
  rootCalls: { javascript: /^(Vue\.)?createApp$/ },
  /** The events by which a lasting connection answers each of many requests. */
  replyEvents: { javascript: /^(message|response|reply|result|drain)$/ },
  /** What belongs to one request, and is gone with it. */
  requestParts: { javascript: /(^|\.)(req|request|\w+Req(uest)?|extra)\./ },
  /** The members that hold the size of a collection. */
  sizes: { javascript: /^(length|size)$/ },
  /** The modules and globals of a program that runs as a process. */
  processModules: {
    javascript:
      /^(node:|(fs|os|path|http|https|net|child_process|cluster|worker_threads|express|koa|fastify|@nestjs\/common|ioredis|socket\.io|ws|electron)(\/|$)|process\.(exit|on|once|cwd|argv|pid|stdout|stdin|platform)$)/,
  },
  /** The folders of such a program, in a project that has a page too. */
  processFolders: { javascript: /(^|\/)(server|backend|electron|cli|daemon)\// },
  /** Those of one that runs in a page, whatever else it uses. */
  pageModules: {
    javascript:
      /^((react|react-dom|react-native|preact|vue|solid-js|svelte|lit|@angular\/core)(\/|$)|(document|localStorage|sessionStorage|location|navigator|caches)(\.|$))/,
  },

  // Go

  contexts: { go: /^ctx|[cC]tx$|[cC]ontext$/ },
  /** The calls that only take values out of a context. */
  contextReaders: { go: /From(Context|Ctx)|Ctx$/ },
  /** The calls that make a context which ends with no other. */
  detachers: { go: /[dD]etach|Without|Background\b|\bTODO\b|[cC]opy|[cC]lone|NoCancel/ },
  /** The methods by which a task follows the end of a context. */
  endSignals: { go: /^Done$/ },
  /** The functions that set up, or are, work that goes on until it is stopped. */
  lastingWork: {
    go: /^main$|^[nN]ew|(^|[a-z](?=[A-Z]))([sS]tart|[rR]un|[iI]nit|[sS]etup|[sS]erve|[lL]isten|[wW]atch|[mM]onitor|[lL]oop|[wW]orker|[pP]oll|[cC]onsume|[sS]ubscribe|[oO]pen|[cC]onnect|[lL]aunch|[pP]rovide|[kK]eep|[sS]pawn|[bB]oot|[eE]nable|[rR]outine)|([wW]g|[gG]roup|^e?g)$/,
  },
  /** The deferred calls that give something back. */
  releasers: {
    go: /[cC]los|[uU]nlock|[cC]ancel|[rR]elease|[sS]top|[dD]one|Put|[rR]emove|[dD]elete|Rollback|End|Finish|[fF]ree|[dD]estroy|[cC]lean|Shutdown|Flush|[dD]isconnect|(\bu|U)n(?!mount)[a-z]+$/,
  },

  // Resources in C# and Java

  /** The calls whose result goes on reading from their receiver or argument. */
  views: {
    csharp:
      /^(Where|Select|SelectMany|OrderBy\w*|ThenBy\w*|Skip|Take|Distinct|Include|AsEnumerable|AsQueryable|AsNoTracking|ExecuteReader(Async)?|ReadAsStream(Async)?|GetResponseStream|File|FileStreamResult|StreamContent|(Stream|Binary)(Reader|Writer)|ZipArchive|(GZip|Deflate|Brotli|Crypto|Buffered)Stream)$/,
    java: /^(executeQuery|getInputStream|getContent|lines|byteStream)$/,
  },
  /** The calls that only change how their receiver is waited for. */
  adapters: { csharp: /^(ConfigureAwait|AsTask)$/ },
  /** The calls whose callback must give work that is still going on. */
  composers: { java: /^(thenCompose\w*|flatMap\w*|defer)$/ },
  /** The resources that serve all the work in their block, as a scope or a lock does. */
  ambientResources: { csharp: /^_+$|[sS]cope|[lL]ock|[aA]ctivity|[sS]pan|[tT]ransaction/ },
  /** The members of a resource that are closed with it. */
  ownedMembers: { csharp: /^(Token|Database|BaseStream|ServiceProvider)$/ },
  streams: { csharp: /[sS]tream$|^[mf]s$/, java: /[sS]tream$|^in$/ },

  // Kotlin

  /** The types that a user interface is made of. */
  screenTypes: {
    kotlin:
      /(Activity|Fragment|View|ViewHolder|ViewModel|Dialog|Layout|Button|(?<!Socket)Listener|Binding|Adapter|Service|Presenter)(Base|Compat)?$/,
  },
  cancellers: { kotlin: /^cancel/ },
  /** The calls that run the chain before them in the scope that they are given. */
  collectors: { kotlin: /^launchIn$/ },
  /** The scopes that last as long as the program. */
  lastingScopes: { kotlin: /^GlobalScope$|^app(lication)?(Coroutine)?Scope$/ },
  /** A name that the file does not declare, and that is no type's, is an inherited member. */
  members: { kotlin: /^\p{Ll}/u, swift: /^\p{Ll}/u },

  // Swift

  /** The calls by which an object takes another as its part. */
  adopters: { swift: /^(add|append|insert)\w*(Subview|View|Child)$/ },
  /** The calls that give a part which an object already owns, as a table's cell is. */
  ownParts: { swift: /^dequeue/ },
  /** The declarations of streams, whose operators keep their callbacks. */
  streamTypes: { swift: /(:|->)\s*(Observable|Driver|Signal|SignalProducer|AnyPublisher|some Publisher)</ },
  /** The signatures of the methods that only a value type has. */
  valueSignatures: { swift: /\bmutating\b|\bsome View\b/ },
  /** The members that their object empties once it has run them. */
  clearedMembers: { swift: /^completionBlock$/ },

  // C++

  /** The calls that make an object, which keeps the callbacks that it is given. */
  factories: { cpp: /([cC]reate\w*|[mM]ake[A-Z]\w*)$/ },
  /** The calls that may run an event loop, or wait for one. */
  drivers: {
    cpp: /[eE]xec|[rR]un|[pP]rocess|[lL]oop|[wW]ait|WAIT|TRY|[sS]pin|[pP]oll|[sS]leep|[dD]isconnect|[dD]ispatch|[eE]mit/,
  },
  /** The calls that wrap a reference to their argument. */
  references: { cpp: /^std\.c?ref$/ },
} satisfies Record<string, Partial<Record<Dialect, RegExp>>>;

export type Guess = keyof typeof NAME_GUESSES;
