// Heuristics on identifiers. Each is a last resort, for code that neither resolves nor has a model.
import type { Dialect } from "../languages/lifecycle-rules.js";

const END_WORDS = /\b(dispos|destroy|shut|stale|abort|cancel|torn|ended|expired|invalidat|unmount)/;
const LIVE_WORDS = /\b(alive|mounted)\b/;
const TOKEN_WORDS = /\b(generation|epoch)/;

/** Patterns for all languages, tested on a name split into lower-case words. */
export const WORD_GUESSES = {
  /** Flags that are true after teardown. */
  endFlags: END_WORDS,
  /** Flags that are true until teardown. */
  liveFlags: LIVE_WORDS,
  /** Counters and tokens that teardown changes. */
  tokens: TOKEN_WORDS,
  /** Variables that identify the current session. */
  identities: /\b(session|runtime|generation|epoch)\b/,
};

export const NAME_GUESSES = {
  // Callbacks

  /** Functions and keyword arguments that keep a callback for later. */
  keepers: {
    cpp: /^([sS]et_?\w*([cC]allback|[hH]andler|[lL]istener)|([aA]dd|[rR]egister|[pP]ush|[qQ]ueue|[sS]ubmit|[dD]etach)_?\w*([cC]allback|[hH]andler|[lL]istener|[tT]ask|[jJ]ob)|[oO]n[A-Z_]\w+|[sS]ubscribe|[eE]nqueue|[pP]ost|[pP]ostTask|[sS]chedule\w*|[sS]ubmit|async_\w+|\w+(Async|_async|Later|_later)|(run|post|exec\w*|invoke|call|queue)_?([iI]n|[oO]n|[tT]o)\w*([tT]hread|[lL]oop)|create_(subscription|\w*timer|service)|[sS]ubscribe\w+|[rR]egister\w*|[dD]ispatch|[dD]efer|[sS]pawn|[cC]onnect|then\w*|.*([pP]ool|[eE]xecutor|[qQ]ueue|[sS]cheduler|[dD]ispatcher|[wW]orker)_?\.([pP]ush|[aA]dd\w*|[cC]ommit|[eE]xecute|[rR]un))$/,
    go: /^([aA]dd|[rR]egister|[sS]ubscribe|[hH]andle|[oO]n[A-Z]|[sS]chedule|[eE]nqueue|[gG]o$|[sS]afeGo|[sS]pawn|[aA]sync|Post$|Get$|Put$|Delete$|GET$|POST$|Set\w*(Handler|Callback|Func)$|Cleanup$|New[A-Z]|[sS]tart|\w+(Async|Background|Goroutine)$|It$|Specify$|(Just)?(Before|After)Each$)/,
    python:
      /^(on|on_\w+|\w*(callback|handler|listener|hook)|cb|command|target|action|setattr|do|finalize|\w+_async|listen|route|trace\w*|call_(soon|later|at|after|when|in|from|on)\w*|watch|observe|delay\w*|(register|subscribe|schedule|bind|after|add_|add[A-Z]|set_)\w*|[A-Z][a-z]\w*)$/,
    swift:
      /^([A-Z]\w+(\.\w+)?|init|bind\w*|observe\w*|subscribe\w*|listen\w*|watch\w*|drive|on|on[A-Z]\w+|register(?!Undo)\w*|start\w*Updates|add\w*(Refresh|Scrolling|Gesture\w*|Target)|(add|set|install)\w*(Handler|Callback|Listener|Observer|Block|Action|Tap|Closure))$/,
  },
  /** Events that end a drag, or the constants that name them. */
  gestureEnds: { javascript: /(mouse|pointer|touch|drag)_?(up|end|cancel)$/i },
  /** Functions that run their argument as a task. */
  starters: {
    go: /^([gG]o|[eE]xecutor|submit|[eE]nqueue\w*|\w*(SafeGo|GoSafe|safeGo|[aA]sync|InBackground))$/,
    python: /task|spawn|background|fire_and_forget/,
  },
  /** Calls that log, respond or build a value, and so neither run a callback nor wait for one. */
  trivialCalls: {
    cpp: /(?:^|\.)(?:[A-Z][A-Z_]+|\w*[lL]og\w*|f?printf|info|debug|warn|error|trace|c_str|size|to_string|move|make_\w+|notify_\w+|show|(?:set|add)[A-Z_]\w*)$/,
    go: /\b(?:[skz]?[lL]og(?:rus|ging|f|[A-Z]\w*)?|\w*[lL]ogger\w*|[FS]?[pP]rint\w*|(?:Debug|Info|Warn|Warning|Trace)(?:f|w|ln|Context|Ctx)?|\w*Error(?:f|w|ln|Context|Ctx)?|WriteHeader|\w*(?:JSON|[rR]espond|Encode)\w*)\b/,
    javascript: /(^|\.)(console|log|logger)\./,
  },
  /** Declarations of values through which a task can be waited for. */
  waitables: {
    go: /\bchan\b|WaitGroup|errgroup\.|Pipe\(|^[nN]ew\w*(Collector|Iterator|Stream|Watcher)\(/,
    python: /\b(Event|Future|\w*Queue|create_future|Thread)\(/,
  },
  /** Signatures of functions that return unfinished work. */
  pendingResults: {
    cpp: /^[^(]*\b(\w*[fF]uture|[tT]ask|awaitable|function|thread)\b/,
    csharp: /^[^(]*\b(Value)?Task\b/,
    java: /^[^(]*\b(\w*Future|CompletionStage|Stream|Mono|Flux)</,
    javascript: /\)\s*:\s*Promise</,
  },
  /** Names of functions that return unfinished work. */
  pendingCalls: { csharp: /Async$|^When(All|Any)$/, javascript: /[a-z]Async$/ },
  /** Functions whose promise only waits for a delay, a lock, a dialog or other work. */
  pauses: {
    javascript:
      /^(sleep|delay|wait|\$?nextTick|lock|acquire|closed|(when|is)Ready|\w*[eE]xists|allSettled|show(\w+Message|QuickPick|InputBox))$/,
  },
  /** Calls whose promise waits for seconds: for a network, a process, a model or a delay. */
  slowCalls: {
    javascript: /(^|\.)(fetch|exec(File)?(Async)?|spawn|complete(Simple)?|prompt|waitForIdle|sleep|delay|setTimeout)$/,
  },
  /** Calls that only compute a value, or answer a request. */
  pureCalls: {
    javascript:
      /^(is(NaN|Finite)|parse(Int|Float)|Boolean|Number|String|(Array|Date|JSON|Math|Number|Object|Buffer|path|res)\.\w+)$|(^|\.)(trim\w*|split|join|slice|includes|(starts|ends)With|to(String|\w+Case)|test|some|every|concat)$/,
  },
  /** Methods whose promise waits for a network, a database or a disk. */
  inputOutput: {
    javascript:
      /(^|[.$#_])((fetch|post|request|send|query|exec|execute|save|insert|upsert|write|connect|invoke|upload|download)(?![a-z])\w*|(put|patch|find|update|delete|remove|list|read|publish|subscribe|mutate|h(set|get|del))(One|Many|All|First|Unique|ById|File|Async)?)$|(^|[.$#_])(api|axios|http|client|\w+(Api|Client))\.(get|create)\w*$/,
  },
  /** Objects that stand for a network, a database or another process. */
  services: {
    javascript:
      /((^|[.$#_])(api|axios|client|db|http|sql|prisma|redis|socket|ipc|electron|connection|pool|bot)|Api|API|Client|D[bB]|Database|Repo(sitory)?|Model|Socket|Connection)\.(?!(is|has|can)[A-Z])/,
  },
  /** Parameters that hold a callback. */
  callbacks: { javascript: /^(resolve|reject|cb|callback|done|next)$/ },
  /** Calls that end another process. */
  killers: { javascript: /\.(kill|terminate)$/ },
  /** Calls that fail a request which is kept as an object. */
  failers: { javascript: /\.reject$/ },
  /** Calls that end the program itself. */
  exits: { javascript: /(^|\.)exit$|^process\.kill$/ },
  /** Calls that end something which lasts. */
  closers: { javascript: /(^|\.)(close|destroy|dispose|teardown|cleanup|(graceful)?[sS]hutdown)$/ },
  /** Events after which a process ends anyway. */
  lastEvents: { javascript: /^(SIG(INT|TERM|QUIT)|uncaughtException\w*|unhandledRejection|exit)$/ },
  /** Paths of stories and experiments, which count as examples. */
  demos: { javascript: /\.stories\.|(^|\/)(stories|playground|\w+_docs)\//, python: /^experiments\// },
  /** Paths of command-line scripts, where a failure should end the process. */
  scripts: { javascript: /(^|\/)(bin|scripts)\// },
  /** Calls that reject in everyday use. */
  rejecters: {
    javascript:
      /(^fetch|(video|audio|media)\w*(\.current|\.value)?\.play|browser\.close|page\.(close|goto|evaluate|screenshot)|(bot|tabs|runtime|telegram)\.sendMessage|(interaction|message)\.(reply|editReply|followUp|deferReply)|redis\w*\.(connect|quit|publish)|prisma\.\w+\.\w+|\.sendMail|ipcRenderer\.invoke)$/i,
  },
  /** Synchronous functions that throw on bad input or a missing file. */
  throwers: {
    javascript: /^JSON\.parse$|(?<!exists)(?<=\b(read|write|append|mk|rm|unlink|rename|stat|exec|copy)\w*)Sync$/,
  },

  // Components and listeners

  emitterMethods: { javascript: /^(on|off|(add|remove)(Event)?Listener|removeAllListeners)$/ },
  /** Decorators that make a class a component. */
  componentDecorators: { javascript: /^@?(Component|Directive)\b/ },
  hooks: { javascript: /^use[A-Z]/ },
  /** Functions that are a component's body if they make a ref. */
  components: { javascript: /^(use[A-Z]|[A-Z]|setup$)/ },
  /** Calls that run their callback when the component or object around them ends. */
  cleanupHooks: {
    javascript:
      /^(use|on|tryOn)\w*(Unmount|Clean[uU]p|Dispose|Destroy|Leave|Lifecycle)|^(toDisposable|onClose|onShutdown)$/,
  },
  /** Methods that end an object which is no component. */
  teardowns: {
    javascript: /^[_#]?(close|stop|end|disconnect|shutdown|clean[uU]p|destroy|dispose|tear[dD]own)(All)?_?$/,
  },
  /** Base classes that give an object a teardown. */
  disposables: { javascript: /Disposable$/ },
  /** Hooks whose whole result changes between renders. */
  changingHooks: { javascript: /^use(\w*Value|Is[A-Z]\w*|Has[A-Z]\w*|MediaQuery|Params|Location|Pathname|Previous)$/ },
  /** Hooks whose result changes between renders if they are given a selector. */
  selectorHooks: { javascript: /^use\w*(Selector|Store)$/ },
  /** Variables that are the same in every render, such as refs and setters. */
  stableNames: { javascript: /^((set|initial|default)[A-Z]|dispatch$|refs?$)|Refs?$/ },
  /** Parameters that hold all of a component's props. */
  props: { javascript: /^(props|rest|options|opts)$/ },
  handlers: { javascript: /^(on|handle)[A-Z]/ },
  /** Calls whose effect reaches outside the component. */
  outwardCalls: {
    javascript:
      /(^|\.)((on|handle)[A-Z]\w*|call[bB]ack|cb|navigate|\$?emit|dispatch|\$?(router|history|navigation)\.\w+)$/,
  },
  /** Calls that restart an object's work. */
  restarters: { javascript: /(^|[._#])(re)?(connect|try|poll|schedule)(?![a-z])\w*$/ },
  /** Events that fire at once or hardly ever. */
  failureEvents: { javascript: /^error$/ },
  /** Events that tell an object that it has ended. */
  endEvents: {
    javascript:
      /(^|[._-])(close|end|exit|quit|finish|dispose|destroy|disconnect|abort|stop|shutdown|sigint|sigterm)(e?d|ped)?$/i,
  },
  constants: { javascript: /(^|\.)[A-Z][A-Z_0-9]+$/ },
  /** Members that a component borrows from outside, and that outlive it. */
  borrowedMembers: {
    javascript:
      /^(props|context|options|opts|config(uration)?|\$(root|parent|store|router|events?|socket|nuxt)|events|[\w$]*([bB]us|[hH]ub))$/,
  },
  /** Members that hold a component's own elements or route. `pageMembers` lead from an element to its page. */
  viewMembers: { javascript: /^(\$el|\$?refs|shadowRoot|nativeElement|\$?(activatedR|r)oute)$/ },
  pageMembers: { javascript: /^(ownerDocument|defaultView|window)$/ },
  /** Functions that return an emitter which already exists. */
  lenders: { javascript: /^get\w*(Instance|Emitter|Bus|Events|EventManager|Socket)$/ },
  /** Methods that may end an emitter or drop its listeners. */
  enders: {
    javascript:
      /clos|destroy|dispos|disconnect|^end|stop|kill|terminat|quit|abort|cancel|clea[nr]|remove|^\$?off|^un|shutdown|teardown|leave|reset|release|complete/i,
  },
  /** Calls that apply operators to a stream. `limiters` are the operators that complete it. */
  pipes: { javascript: /^(pipe|select|asObservable)$/ },
  limiters: { javascript: /^(take|first|until)/ },
  /** Calls that take an application's root component, which lives as long as the page. */
  rootCalls: { javascript: /^(Vue\.)?createApp$/ },
  rootFiles: { javascript: /(^|\/)[aA]pp(\.vue|\.svelte|(-?[rR]oot)?\.component\.ts)$/ },
  /** Events on which a long-lived connection answers each of many requests. */
  replyEvents: { javascript: /^(message|response|reply|result|drain)$/ },
  /** Access paths of values that end with one request. */
  requestParts: { javascript: /(^|\.)(req|request|\w+Req(uest)?|extra)\./ },
  /** Parameter lists of functions that answer one request. */
  requestHandlers: { javascript: /^_?req(uest)?,(res(ponse)?|reply)\b/ },
  /** Members that hold the size of a collection. */
  sizes: { javascript: /^(length|size)$/ },
  /** Modules and globals which show that the code runs as a process. */
  processModules: {
    javascript:
      /^(node:|(fs|os|path|http|https|net|child_process|cluster|worker_threads|express|koa|fastify|@nestjs\/common|ioredis|socket\.io|ws|electron|@[\w-]+\/pi-coding-agent)(\/|$)|process\.(exit|on|once|cwd|argv|pid|stdout|stdin|platform)$)/,
  },
  /** Folders that hold the process side of a project which also has a page. */
  processFolders: { javascript: /(^|\/)(server|backend|electron|cli|daemon)\// },
  /** Modules and globals which show that the code runs in a page. */
  pageModules: {
    javascript:
      /^((react|react-dom|react-native|preact|vue|solid-js|svelte|lit|@angular\/core)(\/|$)|(document|localStorage|sessionStorage|location|navigator|caches)(\.|$))/,
  },

  // Go

  contexts: { go: /^ctx|[cC]tx$|[cC]ontext$/ },
  /** Calls that only read values from a context. */
  contextReaders: { go: /From(Context|Ctx)|Ctx$/ },
  /** Calls that make a context which no parent cancels. */
  detachers: { go: /[dD]etach|Without|Background\b|\bTODO\b|[cC]opy|[cC]lone|NoCancel/ },
  /** Methods by which a task watches for a context's cancellation. */
  endSignals: { go: /^Done$/ },
  /** Names of work that runs until it is stopped, and of the functions that set it up. */
  lastingWork: {
    go: /^main$|^[nN]ew|(^|[a-z](?=[A-Z]))([sS]tart|[rR]un|[iI]nit|[sS]etup|[sS]erve|[lL]isten|[wW]atch|[mM]onitor|[lL]oop|[wW]orker|[pP]oll|[cC]onsume|[sS]ubscribe|[oO]pen|[cC]onnect|[lL]aunch|[pP]rovide|[kK]eep|[sS]pawn|[bB]oot|[eE]nable|[rR]outine)|([wW]g|[gG]roup|^e?g)$/,
  },
  /** Deferred calls that release a resource. */
  releasers: {
    go: /[cC]los|[uU]nlock|[cC]ancel|[rR]elease|[sS]top|[dD]one|Put|[rR]emove|[dD]elete|Rollback|End|Finish|[fF]ree|[dD]estroy|[cC]lean|Shutdown|Flush|[dD]isconnect|(\bu|U)n(?!mount)[a-z]+$/,
  },

  // Resources in C# and Java

  /** Calls whose result keeps reading from their receiver or argument. */
  views: {
    csharp:
      /^(Where|Select|SelectMany|OrderBy\w*|ThenBy\w*|Skip|Take|Distinct|Include|AsEnumerable|AsQueryable|AsNoTracking|ExecuteReader(Async)?|ReadAsStream(Async)?|GetResponseStream|File|FileStreamResult|StreamContent|(Stream|Binary)(Reader|Writer)|ZipArchive|(GZip|Deflate|Brotli|Crypto|Buffered)Stream)$/,
    java: /^(executeQuery|getInputStream|getContent|lines|byteStream)$/,
  },
  /** Calls that only change how their receiver is awaited. */
  adapters: { csharp: /^(ConfigureAwait|AsTask)$/ },
  /** Calls whose callback must return unfinished work. */
  composers: { java: /^(thenCompose\w*|flatMap\w*|defer)$/ },
  /** Resources that apply to all the work in their block, such as a scope or a lock. */
  ambientResources: { csharp: /^_+$|[sS]cope|[lL]ock|[aA]ctivity|[sS]pan|[tT]ransaction/ },
  /** Members of a resource that are closed with it. */
  ownedMembers: { csharp: /^(Token|Database|BaseStream|ServiceProvider)$/ },
  streams: { csharp: /[sS]tream$|^[mf]s$/, java: /[sS]tream$|^in$/ },

  // Kotlin

  /** Types that make up a user interface. */
  screenTypes: {
    kotlin:
      /(Activity|Fragment|View|ViewHolder|ViewModel|Dialog|Layout|Button|(?<!Socket)Listener|Binding|Adapter|Service|Presenter)(Base|Compat)?$/,
  },
  cancellers: { kotlin: /^cancel/ },
  /** Calls that collect a flow in the scope that they are given. */
  collectors: { kotlin: /^launchIn$/ },
  /** Scopes that live as long as the program. */
  lastingScopes: { kotlin: /^GlobalScope$|^app(lication)?(Coroutine)?Scope$/ },
  /** An undeclared name in lower case is taken to be an inherited member. */
  members: { kotlin: /^\p{Ll}/u, swift: /^\p{Ll}/u },

  // Swift

  /** Calls by which an object takes ownership of their argument. */
  adopters: { swift: /^(add|append|insert)\w*(Subview|View|Child)$/ },
  /** Calls that return a part which the object already owns, such as a table's cell. */
  ownParts: { swift: /^dequeue/ },
  /** Declarations of streams, whose operators keep their callbacks. */
  streamTypes: { swift: /(:|->)\s*(Observable|Driver|Signal|SignalProducer|AnyPublisher|some Publisher)</ },
  /** Signatures that occur only in value types. */
  valueSignatures: { swift: /\bmutating\b|\bsome View\b/ },
  /** Callback properties that their object clears after running them. */
  clearedMembers: { swift: /^completionBlock$/ },

  // C++

  /** Calls that construct an object, which keeps the callbacks that it is given. */
  factories: { cpp: /([cC]reate\w*|[mM]ake[A-Z]\w*)$/ },
  /** Calls that may run an event loop, or wait for one. */
  drivers: {
    cpp: /[eE]xec|[rR]un|[pP]rocess|[lL]oop|[wW]ait|WAIT|TRY|[sS]pin|[pP]oll|[sS]leep|[dD]isconnect|[dD]ispatch|[eE]mit/,
  },
  /** Calls that wrap a reference to their argument. */
  references: { cpp: /^std\.c?ref$/ },
} satisfies Record<string, Partial<Record<Dialect, RegExp>>>;

export type Guess = keyof typeof NAME_GUESSES;
