using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Threading.Tasks;
using OpenRA;
using OpenRA.Graphics;
using OpenRA.Mods.Common.Traits;
using OpenRA.Traits;

namespace Stavka
{
	/// <summary>How one player reaches its agent.</summary>
	public sealed class Seat
	{
		public string Address;
		public bool Lockstep;

		/// <summary>In lockstep, the longest wait for an ack, in milliseconds; 0 waits for as long as the agent stays connected.</summary>
		public int AckTimeout;

		/// <summary>Whether its spawn point was drawn for it, so that the lobby would not show it.</summary>
		public bool DrawnSpawn;
	}

	[Desc("Reports the game to an agent over a socket, and queues the agent's orders on the bot.")]
	[TraitLocation(SystemActors.Player)]
	public sealed class StavkaBridgeInfo : TraitInfo
	{
		public override object Create(ActorInitializer init) => new StavkaBridge(init.Self.Owner);
	}

	public sealed class StavkaBridge : IBotTick, IWorldLoaded, IResolveOrder, INotifyActorDisposing
	{
		const string BotType = "stavka";
		public const int Protocol = 1;
		const int BaseInterval = 10, ExtendedInterval = 6, RetryTicks = 25, GreetingTicks = 50, MostMissedAcks = 3, MostCommandsPerTick = 2000;

		/// <summary>Set by the headless host, by lobby client. Other Stavka bots play in real time at STAVKA_SOCKET.</summary>
		public static readonly Dictionary<int, Seat> Seats = new();

		Seat seat;
		Task<Link> connecting;
		Link link;
		Sight sight;
		Orders orders;
		StateReport report;
		TeamTalk talk;
		bool extended, tables, ended;
		int interval, unacked, nextAttempt, firstState;

		public TimeSpan Waited => waiting.Elapsed;
		readonly Stopwatch waiting = new();

		public static bool Plays(string botType) => botType == BotType || Difficulty(botType) != null;

		/// <summary>The level that a bot such as `stavka-easy` asks of its agent. Null for any other.</summary>
		public static string Difficulty(string botType) =>
			botType?.StartsWith(BotType + "-", StringComparison.Ordinal) == true ? botType.Substring(BotType.Length + 1) : null;

		readonly Player owner;

		public StavkaBridge(Player owner) => this.owner = owner;

		/// <summary>Bots sleep while a saved game is replayed, but what a player has seen counts from the start.</summary>
		void IWorldLoaded.WorldLoaded(World world, WorldRenderer renderer)
		{
			if (Plays(owner.BotType))
				sight = new Sight(owner);
		}

		/// <summary>Every player has this trait, so an ally's own hears of its beacon.</summary>
		void IResolveOrder.ResolveOrder(Actor self, Order order)
		{
			if (order.OrderString == "PlaceBeacon" && order.Target.Type != TargetType.Invalid)
				foreach (var other in self.World.Players)
					other.PlayerActor.TraitOrDefault<StavkaBridge>()?.talk?.NoteBeacon(owner, self.World.Map.CellContaining(order.Target.CenterPosition));
		}

		void IBotTick.BotTick(IBot bot)
		{
			var player = bot.Player;
			if (!Plays(player.BotType) || ended)
				return;

			if (seat == null)
			{
				seat = Seats.GetValueOrDefault(player.ClientIndex) ?? new Seat { Address = Environment.GetEnvironmentVariable("STAVKA_SOCKET") };
				talk = new TeamTalk(player);
				orders = new Orders(bot, sight, talk);
				report = new StateReport(player, sight, orders, talk);
			}

			try
			{
				if (player.WinState != WinState.Undefined)
					End(player, player.WinState == WinState.Won ? "win" : "loss");
				else if (link != null || Connect(player))
					Exchange(player.World.WorldTick);
			}
			catch (IOException e) when (!seat.Lockstep)
			{
				Log.Write("debug", $"Stavka: {e.Message}");
				Disconnect();
				nextAttempt = player.World.WorldTick + RetryTicks;
			}
		}

		/// <summary>Connects off the game's thread, which only a lockstep game waits for.</summary>
		bool Connect(Player player)
		{
			if (seat.Address == null || player.World.WorldTick < nextAttempt)
				return false;

			connecting ??= Task.Run(() => new Link(seat.Address));
			if (!seat.Lockstep && !connecting.IsCompleted)
				return false;

			var attempt = connecting;
			connecting = null;
			link = attempt.GetAwaiter().GetResult();
			(extended, tables, interval, unacked) = (false, false, BaseInterval, 0);
			orders.TakeRefusals();

			// Until the agent has answered hello, it is not known which kind of state it wants.
			firstState = player.World.WorldTick + GreetingTicks;
			if (link.Token != null)
				link.Send(JsonWriter.Message("token").Put("token", link.Token).EndMessage());

			Tell(Hello.Write(player, sight));
			return true;
		}

		void Exchange(int tick)
		{
			if (tick % Math.Min(interval, ExtendedInterval) == 0)
				orders.Pursuits.EndBlindOnes();
			if (tick % interval == 0 && tick >= firstState && !link.Backlogged)
				Tell(report.Write(extended, tables));

			if (!seat.Lockstep || unacked > 0)
				for (var n = 0; n < MostCommandsPerTick && link.Receive(0) is JsonObject message; n++)
					Obey(message);
		}

		void Tell(JsonWriter json)
		{
			link.Send(json);
			if (!seat.Lockstep)
				return;

			unacked++;
			var clock = Stopwatch.StartNew();
			waiting.Start();
			while (unacked > 0 && (seat.AckTimeout == 0 || clock.ElapsedMilliseconds < seat.AckTimeout))
				if (link.Receive(50) is JsonObject message)
					Obey(message);

			waiting.Stop();
			if (unacked >= MostMissedAcks)
				throw new IOException($"the agent left {unacked} messages without an ack, for {seat.AckTimeout} ms each");
		}

		void Obey(JsonObject message)
		{
			var type = "";
			var data = message.Object("data");
			try
			{
				type = message.Text("type");
				if (type == "ack")
					(unacked, firstState) = (Math.Max(0, unacked - 1), 0);
				else if (type == "configure")
					(extended, tables, interval) = (true, data.Flag("tables"), Math.Clamp(data.Int("state_interval", ExtendedInterval), 1, 1000));
				else
					orders.Obey(type, data);
			}
			catch (FormatException e)
			{
				orders.Refuse(type, e.Message, "");
			}
		}

		public void End(Player player, string result)
		{
			if (ended)
				return;

			ended = true;
			try
			{
				link?.Send(report.WriteEnd(result));
			}
			catch (IOException e)
			{
				Log.Write("debug", $"Stavka: the result was not delivered: {e.Message}");
			}

			Disconnect();
		}

		void Disconnect()
		{
			link?.Close();
			link = null;
		}

		void INotifyActorDisposing.Disposing(Actor self)
		{
			Disconnect();
			talk?.Close();
			talk = null;
		}
	}
}
