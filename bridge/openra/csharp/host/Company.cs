using System.Collections.Generic;
using System.Linq;
using OpenRA;
using OpenRA.Network;
using OpenRA.Traits;
using OpenRA.Widgets;

namespace Stavka.Host
{
	/// <summary>Plays the people of a scenario: it types their chat, places their beacons, and reads the host's screen.</summary>
	public sealed class Company : INotificationHandler<TextNotification>, System.IDisposable
	{
		/// <summary>The lobby's client for whoever speaks without a seat.</summary>
		public const int Spectator = 100;

		readonly Player[] players;
		readonly ILookup<int, JsonObject> signals;

		public readonly List<string> Screen = new();

		public Company(JsonObject scenario, Player[] players)
		{
			this.players = players;
			signals = (scenario.Has("signals") ? scenario.Objects("signals") : new JsonObject[0]).ToLookup(s => s.Int("tick"));
			Ui.Subscribe(this);
		}

		public void Dispose() => Ui.Unsubscribe(this);

		void INotificationHandler<TextNotification>.Handle(TextNotification note)
		{
			if (note.Pool == TextNotificationPool.Chat)
				Screen.Add($"{note.Prefix}: {note.Text}");
		}

		public void Tick(OrderManager manager)
		{
			var world = manager.World;
			foreach (var signal in signals[world.WorldTick])
			{
				var seat = signal.Int("seat");
				if (signal.Has("x"))
				{
					world.IssueOrder(new Order("PlaceBeacon", players[seat].PlayerActor, Target.FromCell(world, new CPos(signal.Int("x"), signal.Int("y"))), false));
					continue;
				}

				if (seat < 0 && manager.LobbyInfo.ClientWithIndex(Spectator) == null)
					manager.LobbyInfo.Clients.Add(new Session.Client { Index = Spectator, Name = "Spectator" });

				var client = manager.LobbyInfo.ClientWithIndex(seat < 0 ? Spectator : players[seat].ClientIndex);
				var chat = Order.Chat(signal.Text("text"), signal.Flag("to_all") ? 0 : seat < 0 ? uint.MaxValue : (uint)client.Team);
				Sync.RunUnsynced(world, () => manager.ReceiveImmediateOrders(client.Index, new OrderPacket(new[] { chat })));
			}
		}
	}
}
