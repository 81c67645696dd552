using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using OpenRA;
using OpenRA.Effects;
using OpenRA.GameRules;
using OpenRA.Graphics;
using OpenRA.Mods.Common.Activities;
using OpenRA.Mods.Common.Scripting;
using OpenRA.Mods.Common.Traits;
using OpenRA.Mods.Common.Traits.Render;
using OpenRA.Mods.Common.Warheads;
using OpenRA.Network;
using OpenRA.Support;
using OpenRA.Traits;

namespace Stavka
{
	/// <summary>Every reach into what the engine keeps private. What differs between versions is in <see cref="Versions"/>.</summary>
	public static class Internals
	{
		const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

		static readonly Func<Attack, Target> TargetOf = Getter<Attack, Target>("target");
		static readonly Func<Shroud, bool> AnyTouched = Getter<Shroud, bool>("anyCellTouched"), AllChanged = Getter<Shroud, bool>("disabledChanged");
		static readonly Action<Shroud, bool> SetAnyTouched = Accessor<Action<Shroud, bool>>("anyCellTouched", OpCodes.Stfld);

		/// <summary>Many traits are private, and can be told only by name.</summary>
		public static HashSet<string> TraitNames(ActorInfo type) =>
			new(type.TraitInfos<TraitInfo>().Select(t => t.GetType().Name).Select(name => name.Substring(0, name.Length - "Info".Length)));

		public static bool IsChronoshift(SupportPowerInfo power) => power.GetType().Name == "ChronoshiftPowerInfo";

		/// <summary>For how long the Iron Curtain or the Chronosphere works, and the rows of its footprint.</summary>
		public static (int Ticks, IEnumerable<string> Rows) Effect(SupportPowerInfo power)
		{
			var (size, cells) = (Get<CVec>(power, "Dimensions"), string.Concat(Get<string>(power, "Footprint").Where(c => !char.IsWhiteSpace(c))));
			return (Get<int>(power, "Duration"), Enumerable.Range(0, size.Y).Select(y => cells.Substring(y * size.X, size.X)));
		}

		public static int DamageAt(SpreadDamageWarhead warhead, WDist distance) =>
			warhead.Damage * (int)typeof(SpreadDamageWarhead).GetMethod("GetDamageFalloff", Any).Invoke(warhead, new object[] { distance.Length }) / 100;

		/// <summary>Whether a spy of the viewer's side has found this building to be a fake.</summary>
		public static bool Unmasked(Actor fake, Player viewer) =>
			fake.TraitsImplementing<INotifyInfiltrated>().Where(t => t.GetType().Name == "InfiltrateForDecoration")
				.Any(t => Get<HashSet<Player>>(t, "infiltrators").Any(viewer.IsAlliedWith));

		/// <summary>The dots that the game draws for this player, if a satellite serves it.</summary>
		public static IEnumerable<(Actor Actor, string Symbol)> GpsDots(Player player)
		{
			var served = player.PlayerActor.TraitsImplementing<IPreventsShroudReset>().Any(t => t.PreventShroudReset(player.PlayerActor));
			return from effect in served ? player.World.Effects : Enumerable.Empty<IEffect>()
				where effect.GetType().Name == "GpsDotEffect"
				let states = Get<object>(effect, "dotStates")
				where Get<bool>(states.GetType().GetProperty("Item", new[] { typeof(Player) }).GetValue(states, new object[] { player }), "Visible")
				select (Get<Actor>(effect, "actor"), Get<string>(Get<object>(effect, "info"), "String"));
		}

		public static WeaponInfo DeathBlast(ActorInfo type) =>
			type.TraitInfos<FireWarheadsOnDeathInfo>().FirstOrDefault(d => d.EnabledByDefault && d.Chance == 100)?.WeaponInfo;

		/// <summary>Shots in a volley, and ticks from one volley to the next. A Tesla coil counts its own charges.</summary>
		public static (int Shots, int Ticks) Volley(AttackBaseInfo attack, WeaponInfo weapon) =>
			attack.GetType().Name == "AttackTeslaInfo"
				? (Get<int>(attack, "MaxCharges"), Get<int>(attack, "ReloadDelay") + Get<int>(attack, "InitialChargeDelay"))
				: (weapon.Burst, weapon.ReloadDelay + Enumerable.Range(0, weapon.Burst - 1).Sum(i => weapon.BurstDelays[i % weapon.BurstDelays.Length]));

		/// <summary>Whom a unit without a turret is attacking, on its own or by order.</summary>
		public static Actor AttackTarget(Actor unit) =>
			unit.CurrentActivity?.ActivitiesImplementing<Attack>().LastOrDefault() is Attack attack ? TargetOf(attack).Actor : null;

		public static void SetMods(InstalledMods mods) => typeof(Game).GetProperty(nameof(Game.Mods)).SetValue(null, mods);

		public static void SetOrderManager(OrderManager manager) => Field(typeof(Game), "OrderManager").SetValue(null, manager);

		/// <summary>Stops hashing the whole world at each net frame, which only a replay or a second machine needs.</summary>
		public static void SkipSyncHashes(OrderManager manager) => Field(typeof(OrderManager), "GameSaveLastSyncFrame").SetValue(manager, int.MaxValue);

		/// <summary>The end of a game leaves announcements for the window's loop to make, and they hold on to its whole world.</summary>
		public static void DropDelayedActions() => Field(typeof(Game), "delayedActions").SetValue(null, new OpenRA.Primitives.ActionQueue());

		/// <summary>The log's thread wakes a thousand times a second, and the host keeps no logs.</summary>
		public static void StopLogging()
		{
			Log.Dispose();
			var writer = Field(typeof(Log), "ChannelWriter").GetValue(null);
			writer.GetType().GetMethod("TryComplete")?.Invoke(writer, new object[] { null });
		}

		/// <summary>The engine's own list of what to tick, in order of actor.</summary>
		public static (List<Actor> Actors, List<ITick> Traits) TickList(World world)
		{
			var list = Get<IDictionary>(Get<object>(world, "TraitDict"), "traits")[typeof(ITick)];
			return (Get<List<Actor>>(list, "actors"), Get<List<ITick>>(list, "traits"));
		}

		public static void StopIdleTicks<T>(Actor actor) =>
			Field(typeof(Actor), "tickIdles").SetValue(actor, Array.FindAll(Get<INotifyIdle[]>(actor, "tickIdles"), t => t is not T));

		public static void Unsubscribe<T>(object owner, string name) => Field(owner.GetType(), name)
			.SetValue(owner, Delegate.Combine(Get<Delegate>(owner, name)?.GetInvocationList().Where(d => d.Target is not T).ToArray()));

		public static IEnumerable<Animation> Animations(RenderSprites sprites) =>
			((IEnumerable)Field(typeof(RenderSprites), "anims").GetValue(sprites)).Cast<object>().Select(a => Get<AnimationWithOffset>(a, "Animation").Animation);

		public static IEnumerable<Animation> AnimationsHeldBy(object trait) =>
			trait.GetType().GetFields(Any & ~BindingFlags.Static).SelectMany(field => field.GetValue(trait) switch
			{
				Animation animation => new[] { animation },
				AnimationWithOffset placed => new[] { placed.Animation },
				List<AnimationWithOffset> several => several.Select(placed => placed.Animation),
				_ => Enumerable.Empty<Animation>(),
			});

		public static WDist RangeInForce(AffectsShroud sight) => (WDist)Field(typeof(AffectsShroud), "cachedRange").GetValue(sight);

		/// <summary>Which cells wait for an update, and the shroud's method that updates one.</summary>
		public static (bool[] Touched, Action<int, Actor> Update) ShroudCells(Shroud shroud) =>
			(Get<bool[]>(Get<object>(shroud, "touched"), "Entries"), (Action<int, Actor>)Delegate.CreateDelegate(typeof(Action<int, Actor>), shroud, "UpdateCell"));

		/// <summary>Whether some cells, but not the whole shroud, wait for an update. The caller must then see to them.</summary>
		public static bool TakeTouches(Shroud shroud)
		{
			if (!AnyTouched(shroud) || AllChanged(shroud))
				return false;

			SetAnyTouched(shroud, false);
			return true;
		}

		public static WorldRenderer NewWorldRenderer(World world) => New<WorldRenderer>(Game.ModData, world);

		public static void SeedLocalRandom(World world, int seed) => Field(typeof(World), "LocalRandom").SetValue(world, new MersenneTwister(seed));

		public static void Charge(SupportPowerInstance power) => Field(typeof(SupportPowerInstance), "remainingSubTicks").SetValue(power, 0);

		/// <summary>An exception that the engine has caught and only noted: in a map's script, or in reading an order.</summary>
		public static string HushedFault(World world)
		{
			if (world.WorldActor.TraitOrDefault<LuaScript>()?.FatalErrorOccurred == true)
				return "the map's script failed";

			var notes = TextNotificationsManager.Notifications;
			var dropped = notes.Count > 0 && notes.Any(n => n.Text.Contains("malformed order"));
			if (notes.Count > 0)
				TextNotificationsManager.Clear();

			return dropped ? "the engine dropped an order that it could not read" : null;
		}

		/// <summary>The traits of an actor that are off now, and would be on under these conditions.</summary>
		public static IEnumerable<IDisabledTrait> TraitsEnabledBy(Actor actor, Dictionary<string, int> conditions) =>
			actor.TraitsImplementing<IDisabledTrait>().Where(t => t.IsTraitDisabled
				&& t.GetType().GetField("Info")?.GetValue(t) is ConditionalTraitInfo info && info.RequiresCondition?.Evaluate(conditions) == true);

		/// <summary>Sets the flag alone, without waking the trait.</summary>
		public static void MarkDisabled(IDisabledTrait trait, bool disabled) =>
			trait.GetType().GetField("Info").DeclaringType.GetProperty(nameof(trait.IsTraitDisabled)).SetValue(trait, disabled);

		static FieldInfo Field(Type type, string name) => type.GetField(name, Any) ?? throw new MissingFieldException(type.FullName, name);

		static T Get<T>(object owner, string name) => (T)Field(owner.GetType(), name).GetValue(owner);

		static Func<TOwner, T> Getter<TOwner, T>(string name) => Accessor<Func<TOwner, T>>(name, OpCodes.Ldfld);

		/// <summary>Loads or stores a field of the delegate's first argument. Reflection is too slow for one that is used at every tick.</summary>
		static TDelegate Accessor<TDelegate>(string name, OpCode access) where TDelegate : Delegate
		{
			var shape = typeof(TDelegate).GetMethod("Invoke");
			var arguments = shape.GetParameters().Select(p => p.ParameterType).ToArray();
			var method = new DynamicMethod(name, shape.ReturnType, arguments, arguments[0], true);
			var code = method.GetILGenerator();
			code.Emit(OpCodes.Ldarg_0);
			if (access == OpCodes.Stfld)
				code.Emit(OpCodes.Ldarg_1);
			code.Emit(access, Field(arguments[0], name));
			code.Emit(OpCodes.Ret);
			return (TDelegate)method.CreateDelegate(typeof(TDelegate));
		}

		static T New<T>(params object[] arguments) => (T)Activator.CreateInstance(typeof(T), Any, null, arguments, null);
	}
}
