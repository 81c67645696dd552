using System;
using System.Collections.Generic;
using System.Linq;
using OpenRA;
using OpenRA.Mods.Common.Traits;
using OpenRA.Traits;

namespace Stavka
{
	/// <summary>An order that cannot be given. The message goes to the agent.</summary>
	public sealed class Refusal : Exception
	{
		public Refusal(string reason)
			: base(reason) { }
	}

	/// <summary>Turns the agent's commands into engine orders, allowing only what a person could click.</summary>
	public sealed class Orders
	{
		const int MostRefusals = 100, LongestEcho = 80;

		/// <summary>The same words for a hidden, a dead and a made-up target, so that a refusal gives nothing away.</summary>
		const string UnknownTarget = "no such target in sight";

		readonly IBot bot;
		readonly Player player;
		readonly Sight sight;
		readonly TeamTalk talk;
		readonly ProductionOrders production;
		List<(string Command, string Reason, string Subject)> refusals = new();

		public readonly Pursuits Pursuits;

		public Orders(IBot bot, Sight sight, TeamTalk talk)
		{
			(this.bot, this.sight, this.talk, player) = (bot, sight, talk, bot.Player);
			production = new ProductionOrders(player);
			Pursuits = new Pursuits(bot);
		}

		public void Obey(string command, JsonObject data)
		{
			try
			{
				foreach (var order in Translate(command, data))
				{
					bot.QueueOrder(order);
					Pursuits.Note(order);
				}
			}
			catch (Refusal refusal)
			{
				Refuse(command, refusal.Message, Subject(data));
			}
		}

		/// <summary>The item, the power or the one actor that a command names.</summary>
		static string Subject(JsonObject data)
		{
			if (!data.Has("actor_ids") && !data.Has("actor_id"))
				return data.Text("item", data.Text("power_key", ""));

			var ids = ActorIds(data);
			return ids.Length == 1 ? $"{ids[0]}" : "";
		}

		static uint[] ActorIds(JsonObject data) => data.Has("actor_ids") ? data.Ids("actor_ids").Distinct().ToArray() : new[] { data.Id("actor_id") };

		public void Refuse(string command, string reason, string subject)
		{
			if (refusals.Count < MostRefusals)
				refusals.Add((Clipped(command), reason, Clipped(subject)));
		}

		/// <summary>The agent's own words come back in a state, which has to fit in a frame.</summary>
		static string Clipped(string text) => text.Length > LongestEcho ? text.Substring(0, LongestEcho) : text;

		public List<(string Command, string Reason, string Subject)> TakeRefusals()
		{
			var taken = refusals;
			refusals = new();
			return taken;
		}

		IEnumerable<Order> Translate(string command, JsonObject data)
		{
			var queued = data.Flag("queued");
			return command switch
			{
				"produce" => One(production.Produce(data)),
				"cancel_production" => One(production.Cancel(data)),
				"pause_production" => One(production.Pause(data)),
				"place_building" => One(production.Place(data)),
				"deploy" => One(Group("DeployTransform", Own(data), Target.Invalid, true)),
				"move" => One(Group("Move", Own(data), Cell(data), queued)),
				"attack_move" => One(Group(data.Flag("assault") ? "AssaultMove" : "AttackMove", Own(data), Cell(data), queued)),
				"attack" => Attack(Own(data), data.Id("target_id"), queued),
				"force_fire" => One(Group("ForceAttack", Own(data), Cell(data), queued)),
				"harvest" => One(Group("Harvest", Own(data), Cell(data), queued)),
				"set_rally" => One(Group("SetRallyPoint", Own(data), Cell(data), false)),
				"set_primary" => One(Group("PrimaryProducer", Own(data), Target.Invalid, false)),
				"repair_building" => One(new Order("RepairBuilding", player.PlayerActor, OwnTarget(data, "actor_id"), false)),
				"capture" => One(Group("CaptureActor", Own(data), Seen(data), true)),
				"demolish" => One(Group("C4", Own(data), Seen(data), queued)),
				"infiltrate" => One(Group("Infiltrate", Own(data), Seen(data), queued)),
				"guard" => One(Group("Guard", Own(data), Guardable(data), queued)),
				"enter_transport" => One(Group("EnterTransport", Own(data), OwnTarget(data, "transport_id"), queued)),
				"unload" => One(Group("Unload", Own(data), Target.Invalid, queued)),
				"repair_unit" => Own(data).GroupBy(a => a.Info.HasTraitInfo<RepairableNearInfo>() ? "RepairNear" : "Repair")
					.Select(g => Group(g.Key, g.ToArray(), OwnTarget(data, "repair_building_id"), queued)),
				"return_to_base" => One(Group("ReturnToBase", Own(data), Target.Invalid, queued)),
				"place_minefield" => One(Minefield(data)),
				"stop" => One(Group("Stop", Own(data), Target.Invalid, false)),
				"scatter" => One(Group("Scatter", Own(data), Target.Invalid, false)),
				"sell" => One(Group("Sell", Own(data), Target.Invalid, false)),
				"power_down" => One(Group("PowerDown", Own(data), Target.Invalid, false)),
				"set_stance" => One(Stance(data)),
				"support_power" => One(SupportPower(data)),
				"chat" => Chat(data.Text("text")),
				_ => throw new Refusal("unknown command"),
			};
		}

		Order[] Chat(string text)
		{
			talk.Say(text);
			return Array.Empty<Order>();
		}

		static Order[] One(Order order) => new[] { order };

		Order Group(string name, Actor[] actors, in Target target, bool queued)
		{
			actors = actors.Where(a => a.AcceptsOrder(name)).ToArray();
			if (actors.Length == 0)
				throw new Refusal("it does not take that order");

			return actors.Length == 1 ? new Order(name, actors[0], target, queued) : new Order(name, null, target, queued, groupedActors: actors);
		}

		IEnumerable<Order> Attack(Actor[] attackers, uint id, bool queued)
		{
			var victim = player.World.GetActorById(id);
			if (sight.Sees(victim))
				return One(Group("Attack", attackers, Target.FromActor(victim), queued));

			// Aim at the place, not the actor: the engine would drop a bot's order at once if the building were gone.
			var place = Target.FromPos((sight.Remembered(id) ?? throw new Refusal(UnknownTarget)).CenterPosition);
			return attackers.GroupBy(a => a.Info.TraitInfos<AttackBaseInfo>().Any(b => b.TargetFrozenActors) ? "ForceAttack" : "AssaultMove")
				.Select(g => Group(g.Key, g.ToArray(), place, queued));
		}

		Order Minefield(JsonObject data)
		{
			var order = Group("PlaceMinefield", Own(data), Cell(data, "end_x", "end_y"), false);
			order.ExtraLocation = Location(data, "start_x", "start_y");
			return order;
		}

		Order Stance(JsonObject data)
		{
			var stance = data.Text("stance") switch
			{
				"hold_fire" => UnitStance.HoldFire,
				"return_fire" => UnitStance.ReturnFire,
				"defend" => UnitStance.Defend,
				"attack_anything" => UnitStance.AttackAnything,
				_ => throw new Refusal("unknown stance"),
			};

			var order = Group("SetUnitStance", Own(data), Target.Invalid, false);
			order.ExtraData = (uint)stance;
			return order;
		}

		Order SupportPower(JsonObject data)
		{
			var key = data.Text("power_key");
			if (!player.PlayerActor.Trait<SupportPowerManager>().Powers.TryGetValue(key, out var power) || !power.Ready)
				throw new Refusal("that power is not ready");

			var shifts = Internals.IsChronoshift(power.Info);
			return new Order(key, player.PlayerActor, Cell(data), false)
			{
				ExtraData = uint.MaxValue,
				ExtraLocation = shifts ? Location(data, "from_x", "from_y") : CPos.Zero,
			};
		}

		bool IsOwn(Actor a) => a != null && a.Owner == player && sight.Sees(a);

		Actor[] Own(JsonObject data)
		{
			var actors = ActorIds(data).Select(player.World.GetActorById).Where(IsOwn).ToArray();
			return actors.Length > 0 ? actors : throw new Refusal("no such actor of ours");
		}

		Target OwnTarget(JsonObject data, string key) =>
			player.World.GetActorById(data.Id(key)) is Actor a && IsOwn(a) ? Target.FromActor(a) : throw new Refusal("no such actor of ours");

		Target Seen(JsonObject data) =>
			player.World.GetActorById(data.Id("target_id")) is Actor a && sight.Sees(a) ? Target.FromActor(a) : throw new Refusal(UnknownTarget);

		Target Guardable(JsonObject data)
		{
			var target = Seen(data);
			return target.Actor.Owner.IsAlliedWith(player) && target.Actor.Info.HasTraitInfo<GuardableInfo>()
				? target : throw new Refusal("that cannot be guarded");
		}

		CPos Location(JsonObject data, string xKey, string yKey)
		{
			var map = player.World.Map;
			int x = data.Int(xKey), y = data.Int(yKey);
			return x >= 0 && y >= 0 && x < map.Width() && y < map.Height() ? map.Clamp(new CPos(x, y)) : throw new Refusal("that cell is off the map");
		}

		Target Cell(JsonObject data, string xKey = "x", string yKey = "y") => Target.FromCell(player.World, Location(data, xKey, yKey));
	}
}
