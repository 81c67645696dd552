using System.Collections.Generic;
using System.Linq;
using OpenRA;
using OpenRA.Activities;
using OpenRA.Mods.Common.Activities;
using OpenRA.Mods.Common.Traits;
using OpenRA.Traits;

namespace Stavka
{
	/// <summary>Writes game_state and game_end for one player.</summary>
	public sealed class StateReport
	{
		/// <summary>An actor's traits, looked up once: states are written many times a second.</summary>
		sealed class Parts
		{
			public Actor Actor;
			public Health Health;
			public Cargo Cargo;
			public Armament[] Armaments;
			public AmmoPool Ammo;
			public RepairableBuilding Repair;
			public AttackFollow Turret;
			public Aircraft Aircraft;
			public bool Building, Capturable, Wreck;
			public ActorInfo Mask;
			public int Cost;
		}

		const int Untold = -1;

		static readonly OpenRA.Primitives.Cache<PowerState, string> PowerStates = new(state => state.ToString());

		readonly Player player;
		readonly Sight sight;
		readonly Orders orders;
		readonly TeamTalk talk;
		readonly SortedList<uint, Parts> actors = new();
		readonly JsonWriter json = new();
		readonly ActorList list;
		bool extended;

		public StateReport(Player player, Sight sight, Orders orders, TeamTalk talk)
		{
			(this.player, this.sight, this.orders, this.talk) = (player, sight, orders, talk);
			list = new ActorList(json);
			var listed = new HashSet<ActorInfo>(Catalogue.Types(player.World.Map.Rules));
			void Add(Actor a)
			{
				if (listed.Contains(a.Info))
					actors[a.ActorID] = Look(a);
			}

			foreach (var actor in player.World.Actors)
				Add(actor);
			player.World.ActorAdded += Add;
			player.World.ActorRemoved += a => actors.Remove(a.ActorID);
		}

		static Parts Look(Actor a) => new()
		{
			Actor = a,
			Health = a.Trait<Health>(),
			Cargo = a.TraitsImplementing<Cargo>().FirstOrDefault(),
			Armaments = a.TraitsImplementing<Armament>().ToArray(),
			Ammo = a.TraitsImplementing<AmmoPool>().FirstOrDefault(),
			Repair = a.TraitOrDefault<RepairableBuilding>(),
			Turret = a.TraitsImplementing<AttackFollow>().FirstOrDefault(),
			Aircraft = a.TraitOrDefault<Aircraft>(),
			Building = !a.Info.HasTraitInfo<IPositionableInfo>(),
			Capturable = a.Info.HasTraitInfo<CapturableInfo>(),
			Wreck = a.Info.HasTraitInfo<HuskInfo>() || a.Info.HasTraitInfo<FallsToEarthInfo>(),
			Mask = Sight.Imitated(a.Info, a.World.Map.Rules),
			Cost = a.Info.TraitInfoOrDefault<ValuedInfo>()?.Cost ?? 0,
		};

		public JsonWriter Write(bool withExtensions, bool tables)
		{
			var world = player.World;
			extended = withExtensions;
			json.Restart("game_state").Put("tick", world.WorldTick).Put("mapWidth", world.Map.Width()).Put("mapHeight", world.Map.Height());
			WritePlayer("player");

			List<Parts> buildings = new(), units = new(), foreign = new();
			foreach (var p in actors.Values)
				if (!p.Wreck && sight.Sees(p.Actor))
					(p.Actor.Owner != player ? foreign : p.Building ? buildings : units).Add(p);

			list.Write("buildings", null, buildings, WriteBuilding);
			list.Write("units", tables ? "unitTable" : null, units, WriteUnit);
			list.Write("enemies", tables ? "enemyTable" : null, foreign.Where(p => Relation(p) == PlayerRelationship.Enemy), WriteForeign);
			list.Write("capturables", null, foreign.Where(p => p.Capturable && (!extended || (p.Building && p.Cost == 0))), WriteForeign);
			json.Each("productionQueues", player.PlayerActor.TraitsImplementing<ProductionQueue>().Where(q => q.Enabled), WriteQueue);
			json.Each("supportPowers", player.PlayerActor.Trait<SupportPowerManager>().Powers.Values.Where(p => !p.Disabled), p =>
				json.Object().Put("key", p.Key).Put("ready", p.Ready).Put("remainingTicks", p.RemainingTicks).Put("totalTicks", p.TotalTicks).EndObject());

			var refusals = orders.TakeRefusals();
			if (extended)
			{
				list.Write("allies", tables ? "allyTable" : null, foreign.Where(p => Relation(p) == PlayerRelationship.Ally), WriteForeign);
				json.Each("ore", sight.TakeOreChanges(), o => Hello.WriteOre(json, o));
				json.Each("refusals", refusals, r => json.Object().Put("command", r.Command).Put("reason", r.Reason).Put("subject", r.Subject).EndObject());
				if (sight.TakeGroundChanges() is { Count: > 0 } ground)
					json.Each("ground", ground, g => json.List().Put(null, g.Cell.X).Put(null, g.Cell.Y).Put(null, g.Letter.ToString()).EndList());

				json.Put("visible", sight.VisibleCells);
				Notices.Write(json, player);
				talk.Write(json);
			}

			return json.EndMessage();
		}

		public JsonWriter WriteEnd(string result)
		{
			var winner = result == "win" ? player : player.World.Players.FirstOrDefault(p => p.Playable && !p.IsAlliedWith(player) && p.WinState != WinState.Lost);
			json.Restart("game_end").Put("winner", result == "timeout" ? "" : winner?.InternalName ?? "")
				.Put("result", result).Put("tick", player.World.WorldTick);
			WritePlayer("player");
			return json.EndMessage();
		}

		PlayerRelationship Relation(Parts p) => player.RelationshipWith(p.Actor.Owner);

		void WritePlayer(string key)
		{
			var money = player.PlayerActor.Trait<PlayerResources>();
			var power = player.PlayerActor.Trait<PowerManager>();
			var stats = player.PlayerActor.Trait<PlayerStatistics>();
			json.Object(key).Put("name", player.InternalName).Put("cash", money.Cash).Put("resources", money.Resources)
				.Put("resourceCapacity", money.ResourceCapacity).Put("earned", money.Earned)
				.Put("powerProvided", power.PowerProvided).Put("powerDrained", power.PowerDrained).Put("powerState", PowerStates[power.PowerState])
				.Put("unitsKilled", stats.UnitsKilled).Put("unitsDead", stats.UnitsDead)
				.Put("buildingsKilled", stats.BuildingsKilled).Put("buildingsDead", stats.BuildingsDead)
				.Put("killsCost", stats.KillsCost).Put("deathsCost", stats.DeathsCost)
				.Put("armyValue", stats.ArmyValue).Put("assetsValue", stats.AssetsValue).EndObject();
		}

		void WriteQueue(ProductionQueue queue)
		{
			var item = queue.CurrentItem();
			json.Object().Put("type", queue.Info.Type).Put("items", queue.AllQueued().Select(i => i.Item))
				.Put("buildable", queue.BuildableItems().Select(b => b.Name))
				.Put("currentProgress", item == null ? 0 : 100 - item.RemainingTime * 100 / item.TotalTime);
			if (item != null)
				json.Put("currentItem", item.Item);
			if (item != null && extended)
				json.Put("done", item.Done).Put("paused", item.Paused);
			json.EndObject();
		}

		/// <summary>The order of the fields, here and below, is that of a table's columns.</summary>
		void WriteActor(Parts p, ActorInfo mask = null)
		{
			var a = p.Actor;
			long most = mask?.TraitInfo<HealthInfo>().HP ?? p.Health.MaxHP;
			var cell = a.Location;
			list.Put("id", a.ActorID).Put("type", (mask ?? a.Info).Name).Put("x", cell.X).Put("y", cell.Y)
				.Put("hp", p.Health.HP * most / p.Health.MaxHP).Put("maxHp", most);
			var exact = extended && !p.Building ? a.CenterPosition : new WPos(Untold, Untold, 0);
			list.Put("px", exact.X, Untold).Put("py", exact.Y, Untold);
		}

		void WriteBuilding(Parts p)
		{
			WriteActor(p);
			if (extended && p.Repair != null && p.Repair.Repairers.Contains(player))
				list.Put("repairing", true);
		}

		void WriteForeign(Parts p)
		{
			var mask = p.Mask != null && !p.Actor.Owner.IsAlliedWith(player) && !Internals.Unmasked(p.Actor, player) ? p.Mask : null;
			WriteActor(p, mask);
			list.Put("owner", p.Actor.Owner.InternalName).Put("cost", mask?.TraitInfo<ValuedInfo>().Cost ?? p.Cost);
		}

		void WriteUnit(Parts p)
		{
			var activity = ActivityName(p.Actor.CurrentActivity);
			var rested = p.Aircraft != null && activity == "resupply" && p.Ammo?.HasFullAmmo != false;
			WriteActor(p);
			list.Put("idle", activity == "idle" || rested).Put("cargoCount", p.Cargo?.PassengerCount ?? 0);
			if (!extended)
				return;

			var reload = 0;
			foreach (var armament in p.Armaments)
				reload = System.Math.Max(reload, armament.FireDelay);

			var target = p.Armaments.Length > 0 ? TargetOf(p) : null;
			list.Put("activity", activity).Put("target", sight.Sees(target) ? target.ActorID : 0, 0).Put("reload", reload, 0)
				.Put("ammo", p.Ammo?.CurrentAmmoCount ?? Untold, Untold);
			if (p.Cargo?.PassengerCount > 0)
				list.PutPassengers(p.Cargo.Passengers.Select(a => a.ActorID));
		}

		static Actor TargetOf(Parts p) =>
			p.Turret != null ? p.Turret.RequestedTarget.Actor ?? p.Turret.OpportunityTarget.Actor : Internals.AttackTarget(p.Actor);

		static string ActivityName(Activity activity)
		{
			// A cancelled activity runs on to the next cell; what the unit was last told is the one after it.
			while (activity != null && activity.IsCanceling)
				activity = activity.NextActivity;

			return activity switch
			{
				null or FlyIdle => "idle",
				AttackMoveActivity => "attack_move",
				Move or Fly => "move",
				FindAndDeliverResources or MoveToDock => "harvest",
				Resupply or ReturnToBase => "resupply",
				Enter => "enter",
				_ => activity.GetType().Name.Contains("Attack") ? "attack" : "other",
			};
		}
	}
}
