using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using OpenRA;
using OpenRA.GameRules;
using OpenRA.Graphics;
using OpenRA.Mods.Common.Activities;
using OpenRA.Mods.Common.Scripting;
using OpenRA.Mods.Common.Traits;
using OpenRA.Network;
using OpenRA.Support;
using OpenRA.Traits;

namespace Stavka
{
	/// <summary>Every reach into what the engine keeps private. What differs between versions is in <see cref="Versions"/>.</summary>
	public static class Internals
	{
		const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

		static readonly FieldInfo AttackTargetField = Field(typeof(Attack), "target");

		public static TraitInfo Trait(ActorInfo type, string name) =>
			type.TraitInfos<TraitInfo>().FirstOrDefault(t => t.GetType().Name == name + "Info");

		public static bool IsChronoshift(SupportPowerInfo power) => power.GetType().Name == "ChronoshiftPowerInfo";

		public static WeaponInfo DeathBlast(ActorInfo type) =>
			type.TraitInfos<FireWarheadsOnDeathInfo>().FirstOrDefault(d => d.EnabledByDefault && d.Chance == 100)?.WeaponInfo;

		/// <summary>Shots in a volley, and ticks from one volley to the next. A Tesla coil counts its own charges.</summary>
		public static (int Shots, int Ticks) Volley(AttackBaseInfo attack, WeaponInfo weapon) =>
			attack.GetType().Name == "AttackTeslaInfo"
				? (Get<int>(attack, "MaxCharges"), Get<int>(attack, "ReloadDelay") + Get<int>(attack, "InitialChargeDelay"))
				: (weapon.Burst, weapon.ReloadDelay + Enumerable.Range(0, weapon.Burst - 1).Sum(i => weapon.BurstDelays[i % weapon.BurstDelays.Length]));

		/// <summary>Whom a unit without a turret is attacking, on its own or by order.</summary>
		public static Actor AttackTarget(Actor unit) =>
			unit.CurrentActivity?.ActivitiesImplementing<Attack>().LastOrDefault() is Attack attack ? ((Target)AttackTargetField.GetValue(attack)).Actor : null;

		public static void SetMods(InstalledMods mods) => typeof(Game).GetProperty(nameof(Game.Mods)).SetValue(null, mods);

		public static void SetOrderManager(OrderManager manager) => Field(typeof(Game), "OrderManager").SetValue(null, manager);

		/// <summary>Stops hashing the whole world at each net frame, which only a replay or a second machine needs.</summary>
		public static void SkipSyncHashes(OrderManager manager) => Field(typeof(OrderManager), "GameSaveLastSyncFrame").SetValue(manager, int.MaxValue);

		/// <summary>The end of a game leaves announcements for the window's loop to make, and they hold on to its whole world.</summary>
		public static void DropDelayedActions() => Field(typeof(Game), "delayedActions").SetValue(null, new OpenRA.Primitives.ActionQueue());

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

		static T New<T>(params object[] arguments) => (T)Activator.CreateInstance(typeof(T), Any, null, arguments, null);
	}
}
