// The type checker runs this test, in `npm run lint`. It fails if a program for version 0.1.0 would no longer compile.
// The folder `released` holds declarations of that version as tsc wrote them, and must not be edited.
import type * as Current from "mocapd";
import type * as Messages from "./released/messages.js";
import type * as Methods from "./released/methods.js";
import type * as Stage from "./released/stage.js";

type Holds<Claim extends true> = Claim;
type Fails<Claim extends false> = Claim;
type Fits<From, To> = [From] extends [To] ? true : false;
type All<Claims extends boolean[]> = Fits<Claims[number], true>;

/** With every field required at every depth, so that the loss of an optional one shows. */
type Filled<Type> = Type extends object ? { [Name in keyof Type]-?: Filled<Type[Name]> } : Type;

/** A program can still write the type, read it, name each of its fields, and pass it as a record if it could before. */
type Keeps<Old, New> = All<
  [
    Fits<Old, New>,
    Fits<New, Old>,
    Fits<Filled<New>, Filled<Old>>,
    [Old] extends [Record<string, unknown>] ? Fits<New, Record<string, unknown>> : true,
  ]
>;

export type BreaksAreSeen = [
  Fails<Keeps<{ a?: number }, { a?: number | null }>>,
  Fails<Keeps<{ a?: number | null }, { a?: number }>>,
  Fails<Keeps<{ a: { b?: number; c?: number } }, { a: { b?: number } }>>,
  Fails<Keeps<{ a: number }, { a: number; b: number }>>,
  Fails<Keeps<Pick<Stage.Place, keyof Stage.Place>, Stage.Place>>,
  Holds<Keeps<{ a: number }, { a: number; b?: number }>>,
];

export type StageTypesAreKept = [
  Holds<Keeps<Stage.Blend, Current.Blend>>,
  Holds<Keeps<Stage.Item, Current.Item>>,
  Holds<Keeps<Stage.PlaylistItem, Current.PlaylistItem>>,
  Holds<Keeps<Stage.ItemName, Current.ItemName>>,
  Holds<Keeps<Stage.ItemChange, Current.ItemChange>>,
  Holds<Keeps<Stage.EditOp, Current.EditOp>>,
  Holds<Keeps<Stage.PlaylistOptions, Current.PlaylistOptions>>,
  Holds<Keeps<Stage.Playlist, Current.Playlist>>,
  Holds<Keeps<Stage.PlaylistPath, Current.PlaylistPath>>,
  Holds<Keeps<Stage.Place, Current.Place>>,
  Holds<Keeps<Stage.TransportState, Current.TransportState>>,
  Holds<Keeps<Stage.CharacterState, Current.CharacterState>>,
  Holds<Keeps<Stage.SubscriberState, Current.SubscriberState>>,
  Holds<Keeps<Stage.ServerStatus, Current.ServerStatus>>,
  Holds<Keeps<Stage.ClipSummary, Current.ClipSummary>>,
  Holds<Keeps<Stage.JointRange, Current.JointRange>>,
  Holds<Keeps<Stage.ClipInfo, Current.ClipInfo>>,
  Holds<Keeps<Stage.Snapshot, Current.Snapshot>>,
  Holds<Keeps<Stage.StageEvent, Current.StageEvent>>,
];

export type MessageTypesAreKept = [
  Holds<Keeps<Messages.Format, Current.Format>>,
  Holds<Keeps<Messages.Axes, Current.Axes>>,
  Holds<Keeps<Messages.Channel, Current.Channel>>,
  Holds<Keeps<Messages.PlayState, Current.PlayState>>,
  Holds<Keeps<Messages.Vec3, Current.Vec3>>,
  Holds<Keeps<Messages.Quat, Current.Quat>>,
  Holds<Keeps<Messages.Transform, Current.Transform>>,
  Holds<Keeps<Messages.StreamOptions, Current.StreamOptions>>,
  Holds<Keeps<Messages.Subscription, Current.Subscription>>,
  Holds<Keeps<Messages.Welcome, Current.Welcome>>,
  Holds<Keeps<Messages.Joint, Current.Joint>>,
  Holds<Keeps<Messages.Description, Current.Description>>,
  Holds<Keeps<Messages.Frame, Current.Frame>>,
  Holds<Keeps<Messages.Pong, Current.Pong>>,
  Holds<Keeps<Messages.Refusal, Current.Refusal>>,
  Holds<Keeps<Messages.Farewell, Current.Farewell>>,
  Holds<Keeps<Messages.Message, Current.Message>>,
];

/** The methods whose parameters or result have changed. New methods are welcome. */
type ChangedMethod = {
  [M in Methods.Method]: All<
    [Keeps<Methods.Params<M>, Current.Params<M>>, Keeps<Methods.Result<M>, Current.Result<M>>]
  > extends true
    ? never
    : M;
}[Methods.Method];
type NoneOf<Names extends never> = Names;

export type MethodsAreKept = [
  NoneOf<Exclude<ChangedMethod, "transaction.apply">>,
  // A transaction's calls are of any method, so they grow with each new one.
  Holds<Fits<Methods.Params<"transaction.apply">, Current.Params<"transaction.apply">>>,
  Holds<Keeps<Methods.Result<"transaction.apply">, Current.Result<"transaction.apply">>>,
  Holds<Fits<Methods.Call, Current.Call>>,
  Holds<Fits<Methods.Method, keyof Current.Methods>>,
  Holds<Fits<Methods.Method, Current.Method>>,
  Holds<Keeps<Methods.ChangeResult, Current.ChangeResult>>,
];

export type OtherNamesAreKept = [
  Current.ConnectionStatus,
  Current.ControlEvents,
  Current.ControlOptions,
  Current.DownloadOptions,
  Current.ServerOptions,
  Current.Socket,
  Current.SubscriberEvents,
  Current.SubscriberOptions,
];
